# The dashboards' generator and checks. Only these targets need Node; Debian 12's is enough.

NODE_MODULES := dashboards/node_modules/.package-lock.json
NODE_TOOL := cd dashboards && node_modules/.bin/
PREVIEW_PAGE := build/dashboards/page.js
TYPESCRIPT := src lint preview

.PHONY: dashboards dashboard-preview check-dashboards check-dashboard-source check-dashboard-display

dashboards: $(NODE_MODULES) ## Format dashboards/src and write the dashboards' JSON from it
	$(NODE_TOOL)prettier --write --log-level=warn $(TYPESCRIPT)
	$(NODE_TOOL)tsx src/generate.ts

dashboard-preview: $(PREVIEW_PAGE) packages-browser ## Draw ADDRESS=/d/tcid-summary from PROMETHEUS=URL to build/preview.png
	$(NODE_TOOL)tsx preview/preview.ts '$(or $(PROMETHEUS),http://127.0.0.1:9090)' '$(or $(ADDRESS),/d/tcid-summary)' \
		--screenshot ../build/preview.png >../build/preview.json

check: check-dashboards

check-dashboards: check-dashboard-source check-dashboard-display ## Lint the dashboards, and run them in Chromium

check-dashboard-source: $(NODE_MODULES)
	$(NODE_TOOL)tsx src/generate.ts --check
	$(NODE_TOOL)prettier --check --log-level=warn $(TYPESCRIPT)
	$(NODE_TOOL)tsc
	$(NODE_TOOL)eslint $(TYPESCRIPT)
	$(NODE_TOOL)tsx --test-reporter=dot lint/rules.test.ts
	$(NODE_TOOL)tsx lint/lint.ts

check-dashboard-display: build $(PREVIEW_PAGE) packages-test packages-browser $(TCID_TOOLS)/prometheus
	TCID_EXPORTER=$(EXPORTER) $(PYTHON) -m pytest $(PYTEST_FLAGS) tests/e2e/dashboards/check_display.py

$(NODE_MODULES): dashboards/package-lock.json | packages-node
	cd dashboards && npm ci --loglevel=error

$(PREVIEW_PAGE): $(NODE_MODULES) dashboards/preview/bundle.ts $(wildcard dashboards/preview/page/*)
	$(NODE_TOOL)tsx preview/bundle.ts ../$(@D)

# The tests of sources that need more than Debian has.

.PHONY: check-sources

GITHUB_OPENAPI := tests/e2e/sources/github/node_modules/.package-lock.json
S3_TOOLS := build/conda/s3

$(GITHUB_OPENAPI): tests/e2e/sources/github/package-lock.json | packages-node
	cd tests/e2e/sources/github && npm ci --loglevel=error

$(S3_TOOLS)/bin/rclone:
	$(CONDA_CREATE) "$(abspath $(S3_TOOLS))" rclone seaweedfs

# Without micromamba, the recipe's test reports a skip unless rclone and weed are on PATH.
check-sources: $(if $(shell command -v micromamba),$(S3_TOOLS)/bin/rclone)
check-sources: build packages-test packages-check $(GITHUB_OPENAPI) ## Check the stand-in for GitHub, and the S3 recipe
	PATH="$$PATH:$(abspath $(S3_TOOLS))/bin" TCID_EXPORTER=$(EXPORTER) $(PYTEST) \
		tests/e2e/sources/github/check_openapi.py tests/e2e/sources/check_s3_recipe.py

check: check-sources

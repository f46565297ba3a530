# Each target first installs the Debian packages that it lacks. They are listed in scripts/packages/.
# With --jobs, targets run side by side, and each still uses JOBS processes of its own. .ci/run does that.

JOBS ?= $(shell nproc)
PYTHON ?= /usr/bin/python3
TCID_TOOLS ?= build/tools/bin
export TCID_TOOLS
# The clone that tests/deploy builds inherits this cache. With paths made relative, it finds its objects there.
export CCACHE_DIR ?= $(CURDIR)/build/ccache
export CCACHE_BASEDIR := $(CURDIR)

EXPORTER := build/release/tcid_exporter
SERVERS := $(addprefix $(TCID_TOOLS)/,prometheus alertmanager victoria-metrics vmalert)
PYTEST = $(PYTHON) -m pytest --numprocesses=$(JOBS) --dist=loadgroup $(PYTEST_FLAGS)

# $(call files,PATHSPECS): the project's files, committed or not.
files = $(wildcard $(shell git ls-files --cached --others --exclude-standard -- $(1)))
CXX_FILES = $(call files,'*.cpp' '*.h')
PYTHON_FILES = $(call files,'*.py')
TYPED_PYTHON_FILES = $(call files,'*.py' ':!tests/e2e/' ':!*/test_*.py' ':!*/conftest.py')
SHELL_FILES = $(shell grep -lE '^\#!/.*\b(ba)?sh$$' $(call files,'*.sh' .ci scripts deploy))

# $(call locked,NAME) COMMAND: commands with the same NAME run one at a time.
locked = mkdir -p build && flock --close build/$(1).lock
# $(call configure,PRESET,TESTS). With TESTS off, the test libraries need not be installed.
configure = cmake --preset $(1) -DTCID_BUILD_TESTS=$(2) -DCMAKE_CXX_COMPILER_LAUNCHER=$(shell command -v ccache) \
	--log-level=WARNING >/dev/null
# $(call build_targets,PRESET,TARGETS). With `nice`, compilers take the time in which tests wait, and delay no test.
build_targets = nice cmake --build --preset $(1) --parallel $(JOBS) --target $(2)
# $(call compile,PRESET,TESTS,TARGETS)
compile = $(call locked,$(1)) sh -c '$(call configure,$(1),$(2)) && $(call build_targets,$(1),$(3))'

.DEFAULT_GOAL := archive
.PHONY: build demo quick quick-unit quick-e2e test test-unit test-e2e check check-format check-python check-shell \
	configure-asan check-tidy check-asan check-tsan format scores clean help

build: packages-build ## Build build/release/tcid_exporter
	$(call compile,release,OFF,tcid_exporter)

demo: build packages-demo $(TCID_TOOLS)/prometheus ## Serve a made-up history to a Prometheus, until Ctrl-C
	@PYTHONPATH=tools exec $(PYTHON) demo/run.py --exporter $(EXPORTER) --prometheus $(TCID_TOOLS)/prometheus $(DEMO_FLAGS)

quick: packages-build packages-test packages-quick $(SERVERS) ## After an edit: the unit tests and the fast end-to-end tests
	$(call compile,quick,ON,tcid_exporter unit_tests)
	@$(MAKE) --jobs=2 --output-sync=target --no-print-directory quick-unit quick-e2e

quick-unit:
	build/quick/unit_tests --gtest_brief=1

quick-e2e:
	TCID_EXPORTER=build/quick/tcid_exporter $(PYTEST) --quiet -m 'not slow'

test: test-unit test-e2e ## Run the unit and end-to-end tests

test-unit: packages-build packages-test
	$(call compile,release,ON,all)
	$(call locked,release) ctest --test-dir build/release --output-on-failure --no-tests=error

test-e2e: build packages-test $(SERVERS) ## Run the end-to-end tests alone; choose some with PYTEST_FLAGS='-k store'
	TCID_EXPORTER=$(EXPORTER) $(PYTEST)

# The longest comes first. check-tsan needs one more whole build, for which CI has no time.
check: check-asan check-tidy check-format check-python check-shell ## Run the linters and AddressSanitizer

check-format: packages-check
	@clang-format --dry-run --Werror $(CXX_FILES)

check-python: packages-test packages-check
	@$(PYTHON) -m flake8 $(PYTHON_FILES)
	@$(PYTHON) -m mypy $(TYPED_PYTHON_FILES)

check-shell: packages-check
	@shellcheck $(SHELL_FILES)

configure-asan: packages-build packages-test
	$(call configure,asan,ON)

check-tidy: configure-asan packages-check
	nice scripts/clang-tidy-all build/asan $(JOBS)

check-asan: configure-asan $(SERVERS)
	$(call build_targets,asan,all)
	ctest --test-dir build/asan --output-on-failure --no-tests=error
	TCID_EXPORTER=build/asan/tcid_exporter $(PYTEST) -m asan

check-tsan: packages-build packages-test $(SERVERS) ## Run the tests of threads under ThreadSanitizer
	$(call compile,tsan,OFF,tcid_exporter)
	TCID_EXPORTER=build/tsan/tcid_exporter $(PYTEST) -m tsan

format: packages-check ## Format the C++ sources
	@clang-format -i $(CXX_FILES)

scores: build packages-test ## Score alerts, the gate and slowdowns; the real histories are in TCID_CORPUS
	$(PYTHON) tools/score.py --seeds 1 2 3 4 5 6
	$(PYTHON) tools/score_real.py
	$(PYTHON) tools/score_gate.py
	$(PYTHON) tools/score_slowdowns.py

clean: ## Remove everything that was built or unpacked
	rm -rf build

help: ## List these targets
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | expand -t 20

packages-%: scripts/packages/%.txt
	@$(call locked,packages) scripts/install-packages $*

$(SERVERS):
	@$(call locked,packages) scripts/unpack-server $(@F) $(@D)/..

# These add targets of their own, and prerequisites to `test` and `check`.
include $(wildcard dashboards/dashboards.mk deploy/deploy.mk tests/e2e/sources/sources.mk tests/e2e/runners/runners.mk \
	tests/fuzz/fuzz.mk tests/bench/bench.mk)

# See docs/performance.md.

BENCH_DATA ?= build/bench
TCID_EXPORTER ?= $(EXPORTER)
BENCH_PEERS := $(addprefix $(TCID_TOOLS)/,prometheus-node-exporter prometheus-pushgateway)
BENCH_PYTHON = TCID_EXPORTER=$(TCID_EXPORTER) PYTHONPATH=tests/e2e:tools $(PYTHON)
# A binary that is named from outside is measured as it is.
BENCH_NEEDS := $(if $(filter $(EXPORTER),$(TCID_EXPORTER)),build) packages-test

.PHONY: bench soak

bench: $(BENCH_NEEDS) packages-bench $(BENCH_PEERS) $(TCID_TOOLS)/prometheus ## Measure against the peers; try BENCH_FLAGS=--help
	@$(BENCH_PYTHON) tests/bench/bench.py --data $(BENCH_DATA) $(BENCH_FLAGS)

soak: $(BENCH_NEEDS) ## Feed a year of drops under load, and check that resources stay level
	@$(BENCH_PYTHON) tests/bench/soak.py --data $(BENCH_DATA) $(SOAK_FLAGS)

$(BENCH_PEERS):
	@scripts/unpack-server $(@F) $(@D)/..

# See README.md in this folder.

FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/seeds/*))

.PHONY: fuzz

fuzz: packages-build packages-fuzz ## Fuzz each parser for FUZZ_SECONDS; choose some with FUZZ_TARGETS='junit json'
	$(call compile,fuzz,OFF,fuzzer)
	@printf '%s\n' $(FUZZ_TARGETS) | xargs -n 1 -P $(JOBS) tests/fuzz/run-target build/fuzz $(FUZZ_SECONDS)

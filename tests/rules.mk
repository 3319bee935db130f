# The test programs, and `make test`. tests/lit.cfg.py says what counts as a test.

LLVM_BIN ?= $(firstword $(wildcard /usr/lib/llvm-22/bin) $(dir $(shell command -v FileCheck)))
TESTS ?= tests

# The files of tests/unit/AREA make the Criterion program BUILD/tests/unit/AREA/units.
# The files of tests/tools/NAME, or tests/tools/NAME.c alone, make BUILD/tools/NAME, which RUN lines can call.
UNIT_AREAS := $(patsubst %/,%,$(sort $(dir $(wildcard tests/unit/*/*.c))))
UNIT_PROGRAMS := $(UNIT_AREAS:%=$(BUILD)/%/units)
TOOL_NAMES := $(sort $(basename $(notdir $(wildcard tests/tools/*.c) $(patsubst %/,%,$(dir $(wildcard tests/tools/*/*.c))))))
TOOL_PROGRAMS := $(TOOL_NAMES:%=$(BUILD)/tools/%)

.SECONDEXPANSION:
$(UNIT_PROGRAMS): $(BUILD)/%/units: $$(call objects,$$(wildcard $$*/*.c)) $(INTERNALS)
	$(LINK) $^ -lcriterion $(LIBRARIES) -o $@

$(TOOL_PROGRAMS): $(BUILD)/tools/%: $$(call objects,$$(wildcard tests/tools/$$*.c tests/tools/$$*/*.c)) $(INTERNALS)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARIES) -o $@

# Only the unit programs that the chosen tests need are built.
CHOSEN := $(patsubst %/,%,$(TESTS))
CHOSEN_AREAS := $(foreach area,$(UNIT_AREAS),$(if $(filter tests tests/unit $(area) $(area)/%,$(CHOSEN)),$(area)))

.PHONY: test test-programs
test-programs: $(CHOSEN_AREAS:%=$(BUILD)/%/units) $(if $(filter-out tests/unit%,$(CHOSEN)),all $(TOOL_PROGRAMS))

test: test-programs
	@LLVM_BIN=$(LLVM_BIN) tests/run --build $(BUILD) $(if $(SANITIZE)$(filter --coverage,$(CFLAGS)),-Dinstrumented=1) $(CHOSEN)

$(BUILD)/tools/vulkan-client: LIBRARIES += -lvulkan

# This one counts, and fails, our calls of the allocator.
$(BUILD)/tools/library-stress: LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=free

# These repeat each dispatch, with a change.
$(BUILD)/tools/mutate-waits $(BUILD)/tools/compare-paths: LDFLAGS += -Wl,--wrap=runtime_dispatch

.PHONY: coverage
coverage:
	if [ -d build/coverage ]; then find build/coverage -name '*.gcda' -delete; fi
	$(MAKE) test BUILD=build/coverage CFLAGS='-Og --coverage'
	tests/coverage build/coverage

# Records the instruction and register counts that the tests hold the compiler to.
.PHONY: baseline
baseline: $(BUILD)/wavecc
	rm -rf $(BUILD)/own-shaders
	tests/tools/own-shaders $(BUILD)/own-shaders
	$< stats --manifest $(BUILD)/own-shaders/shaders.json --baseline tests/stats/own-shaders.json --update --prune -o $(BUILD)/report
	$< stats --manifest examples/project/shaders.json --baseline examples/project/baseline.json --update --prune -o /dev/null
	sed '1,/^$$/d' $(BUILD)/report

# `make fuzz FUZZER=compiler` runs tests/fuzz/compiler.c under libFuzzer, from seeds that are our own tests.
# Instrumented code is some twenty times slower, so the 5 seconds that a bomb may take become 100.
FUZZER ?= compiler
FUZZ_SECONDS ?= 1200

$(BUILD)/fuzzers/%: $(BUILD)/tests/fuzz/%.o $(INTERNALS)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

$(BUILD)/fuzzers/settings: LDFLAGS += -Wl,--wrap=command_read_text,--wrap=command_fail

.PHONY: fuzz
fuzz: $(BUILD)/wavecc
	$(MAKE) BUILD=build/fuzz CC=clang-22 SANITIZE=address,undefined CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link' \
		build/fuzz/fuzzers/$(FUZZER)
	tests/fuzz/seeds $< $(FUZZER) build/fuzz/corpus/$(FUZZER)
	build/fuzz/fuzzers/$(FUZZER) -max_total_time=$(FUZZ_SECONDS) -timeout=100 -max_len=16384 \
		-artifact_prefix=build/fuzz/ build/fuzz/corpus/$(FUZZER)

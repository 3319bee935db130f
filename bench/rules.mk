# `make bench`. bench/README.md says what it needs.

$(BUILD)/bench/measure: $(BUILD)/bench/measure.o $(INTERNALS)
	$(LINK) $^ $(PROGRAM_LIBRARIES) -o $@

$(BUILD)/bench/radv-stats: bench/radv-stats.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(CFLAGS) $< -lvulkan -o $@

.PHONY: bench bench-programs
bench-programs: $(BUILD)/wavecc $(BUILD)/bench/measure $(BUILD)/bench/radv-stats

bench: bench-programs
	BUILD=$(BUILD) bench/emulator/run
	BUILD=$(BUILD) bench/run all

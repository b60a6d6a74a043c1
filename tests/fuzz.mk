# Each tests/fuzz/fuzz_NAME.c is a libFuzzer target with seeds in tests/fuzz/seeds/NAME; the other
# files there are their shared helpers. `make fuzz` runs each briefly, `make fuzz-NAME` only one.
FUZZ_SECONDS ?= 10
FUZZ_SEED ?= 1
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_SOURCES := $(sort $(wildcard tests/fuzz/fuzz_*.c))
FUZZ_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(FUZZ_SOURCES),$(wildcard tests/fuzz/*.c)))
FUZZERS := $(FUZZ_SOURCES:%.c=$(BUILD)/%)
FUZZ_RUNS := $(FUZZ_SOURCES:tests/fuzz/fuzz_%.c=fuzz-%)

.PHONY: fuzz fuzz-build fuzzers $(FUZZ_RUNS)
fuzz: $(FUZZ_RUNS)

fuzz-build:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang \
		CFLAGS='$(SANITIZER_FLAGS) -fsanitize=fuzzer-no-link' fuzzers

# New inputs, the log and any input that fails go to $(FUZZ_BUILD)/NAME.
$(FUZZ_RUNS): fuzz-%: fuzz-build
	@mkdir -p $(FUZZ_BUILD)/$*/corpus
	@G_SLICE=always-malloc $(FUZZ_BUILD)/tests/fuzz/fuzz_$* -seed=$(FUZZ_SEED) \
		-max_total_time=$(FUZZ_SECONDS) -timeout=25 -artifact_prefix=$(FUZZ_BUILD)/$*/ \
		$(FUZZ_BUILD)/$*/corpus tests/fuzz/seeds/$* >$(FUZZ_BUILD)/$*/log 2>&1 \
		|| { tail -n 60 $(FUZZ_BUILD)/$*/log; false; }
	@echo "fuzz_$*: $$(tail -n 1 $(FUZZ_BUILD)/$*/log)"

fuzzers: $(FUZZERS)

$(FUZZERS): %: %.o $(FUZZ_HELPERS) $(COLLECTOR_OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(COLLECTOR_LIBS)

$(BUILD)/tests/fuzz/%.o: tests/fuzz/%.c
	@mkdir -p $(@D)
	$(CC) $(COLLECTOR_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(FUZZERS:=.d) $(FUZZ_HELPERS:.o=.d)

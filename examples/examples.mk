# Each example is built twice: as it was, and with its change. `make demo EXAMPLE=NAME` picks one.
EXAMPLE ?= access_log
EXAMPLE_NAMES := $(basename $(notdir $(wildcard examples/*.c)))
EXAMPLE_FLAGS = $(COMMON_FLAGS) $(CPPFLAGS) -O2 -g -pthread

.PHONY: examples run-demo
examples: $(foreach side,before after,$(EXAMPLE_NAMES:%=$(BUILD)/examples/$(side)/%))
test-programs: examples

$(BUILD)/examples/before/%: examples/%.c
	@mkdir -p $(@D)
	$(CC) $(EXAMPLE_FLAGS) -o $@ $<

$(BUILD)/examples/after/%: examples/%.c
	@mkdir -p $(@D)
	$(CC) $(EXAMPLE_FLAGS) -DAFTER -o $@ $<

run-demo: all examples
	@examples/demo $(BUILD) $(EXAMPLE)

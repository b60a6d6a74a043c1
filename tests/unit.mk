# Each tests/unit/test_*.c is a cmocka program; the other files there are their shared helpers.
UNIT_SOURCES := $(sort $(wildcard tests/unit/test_*.c))
UNIT_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c)))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)

.PHONY: unit-tests
unit-tests: $(UNIT_TESTS)

$(UNIT_TESTS): %: %.o $(UNIT_HELPERS) $(COLLECTOR_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COLLECTOR_LIBS) -lcmocka

$(BUILD)/tests/unit/%.o: tests/unit/%.c
	@mkdir -p $(@D)
	$(CC) $(COLLECTOR_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(UNIT_TESTS:=.d) $(UNIT_HELPERS:.o=.d)

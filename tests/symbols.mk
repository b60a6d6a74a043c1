# The symbolizer behind a command line, for tests/symbols/*.bats.
unit-tests: $(BUILD)/tests/symbols/ask

$(BUILD)/tests/symbols/ask: tests/symbols/ask.c $(COLLECTOR_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(COLLECTOR_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COLLECTOR_LIBS)

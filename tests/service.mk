test-programs: $(BUILD)/tests/service

$(BUILD)/tests/service: tests/command/service.c include/shiftprof.h
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -O1 -g -o $@ $(abspath $<)

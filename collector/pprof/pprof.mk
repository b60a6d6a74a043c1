PROTOC_C ?= protoc-c
PPROF_GENERATED := $(BUILD)/generated/pprof.pb-c

$(PPROF_GENERATED).c $(PPROF_GENERATED).h &: collector/pprof/pprof.proto
	@mkdir -p $(@D)
	$(PROTOC_C) --proto_path=$(<D) --c_out=$(@D) $<

$(PPROF_GENERATED).o: $(PPROF_GENERATED).c
	$(CC) $(COLLECTOR_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(COLLECTOR_OBJECTS): | $(PPROF_GENERATED).h
COLLECTOR_OBJECTS += $(PPROF_GENERATED).o

COLLECTOR_PACKAGES := glib-2.0 libdw liblz4 libxxhash jansson libprotobuf-c zlib
# RHEL 9's GLib. A newer call is a warning, and so an error in CI.
COLLECTOR_FLAGS = $(COMMON_FLAGS) -Icollector -I$(BUILD)/generated \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68 \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(COLLECTOR_PACKAGES)))
COLLECTOR_LIBS = $(shell $(PKG_CONFIG) --libs $(COLLECTOR_PACKAGES)) -liberty -lm

# Everything but main(), so that tests and fuzzers can link it.
COLLECTOR_SOURCES := $(sort $(wildcard collector/*/*.c collector/*/*/*.c))
COLLECTOR_OBJECTS := $(COLLECTOR_SOURCES:%.c=$(BUILD)/%.o)

include $(wildcard collector/*/*.mk collector/*/*/*.mk)

all: $(BUILD)/shiftprof

$(BUILD)/shiftprof: $(BUILD)/collector/main.o $(COLLECTOR_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COLLECTOR_LIBS)

$(BUILD)/collector/%.o: collector/%.c
	@mkdir -p $(@D)
	$(CC) $(COLLECTOR_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(COLLECTOR_OBJECTS:.o=.d) $(BUILD)/collector/main.d

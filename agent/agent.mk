AGENT_ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))

# The wrappers replace libc's own names, so nothing may rename or inline those. Vectors would
# reload small structures just stored field by field, which stalls. Link-time optimisation cannot
# see what assembly defines or refers to.
AGENT_FLAGS = $(COMMON_FLAGS) -Iagent -fPIC -fvisibility=hidden -ftls-model=initial-exec -fno-plt \
	-fasynchronous-unwind-tables -U_FORTIFY_SOURCE -fno-builtin-malloc -fno-builtin-free \
	-fno-strict-aliasing -fno-tree-slp-vectorize -fno-lto -falign-functions=64 -ffunction-sections \
	-fdata-sections

# Bound at load, as lazy binding needs the loader's lock and a large stack. LZ4 is linked in and
# hidden, so that neither the agent nor the program can end up with the other's.
AGENT_LINK_FLAGS := -shared -Wl,-z,now,-z,nodelete,-z,defs,-z,noexecstack,-Bsymbolic-functions \
	-Wl,--gc-sections,--exclude-libs,ALL,-soname,libshiftprof.so \
	$(foreach map,$(wildcard agent/arch/$(AGENT_ARCH).map),-Xlinker --version-script=$(map))

AGENT_SOURCES := $(sort $(filter-out agent/arch/%,$(wildcard agent/*/*.c))) agent/arch/$(AGENT_ARCH).c
AGENT_OBJECTS := $(AGENT_SOURCES:%.c=$(BUILD)/%.o)

all: $(BUILD)/libshiftprof.so

$(BUILD)/libshiftprof.so: $(AGENT_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $(AGENT_LINK_FLAGS) -o $@ $^ -l:liblz4.a

$(BUILD)/agent/%.o: agent/%.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(AGENT_FLAGS) -MMD -MP -c -o $@ $<

-include $(AGENT_OBJECTS:.o=.d)

AGENT_ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))

# The wrappers replace libc's own names, so nothing may rename or inline those. Vectors would
# reload small structures just stored field by field, which stalls. Link-time optimisation cannot
# see what assembly defines or refers to.
AGENT_FLAGS = $(COMMON_FLAGS) -Iagent -fPIC -fvisibility=hidden -ftls-model=initial-exec -fno-plt \
	-fasynchronous-unwind-tables -U_FORTIFY_SOURCE -fno-builtin-malloc -fno-builtin-free \
	-fno-strict-aliasing -fno-tree-slp-vectorize -fno-lto -falign-functions=64 -ffunction-sections \
	-fdata-sections

AGENT_VERSIONS := agent/libc/versions.map $(wildcard agent/arch/$(AGENT_ARCH).map)

# Bound at load, as lazy binding needs the loader's lock and a large stack. LZ4 is linked in and
# hidden, so that neither the agent nor the program can end up with the other's. libdl and
# libpthread are empty since glibc 2.34, but the agent also runs under older ones.
AGENT_LINK_FLAGS := -shared -Wl,-z,now,-z,nodelete,-z,defs,-z,noexecstack,-Bsymbolic-functions \
	-Wl,--gc-sections,--sort-section=name,--exclude-libs,ALL,-soname,libshiftprof.so \
	$(foreach map,$(AGENT_VERSIONS),-Xlinker --version-script=$(map))
AGENT_LIBRARIES := -l:liblz4.a -Wl,--no-as-needed -l:libdl.so.2 -l:libpthread.so.0

AGENT_SOURCES := $(sort $(filter-out agent/arch/%,$(wildcard agent/*/*.c))) agent/arch/$(AGENT_ARCH).c
AGENT_OBJECTS := $(AGENT_SOURCES:%.c=$(BUILD)/%.o)

all: $(BUILD)/libshiftprof.so

$(BUILD)/libshiftprof.so: $(AGENT_OBJECTS) $(AGENT_VERSIONS)
	$(CC) $(CFLAGS) $(LDFLAGS) $(AGENT_LINK_FLAGS) -o $@ $(AGENT_OBJECTS) $(AGENT_LIBRARIES)

$(BUILD)/agent/%.o: agent/%.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(AGENT_FLAGS) -MMD -MP -c -o $@ $<

-include $(AGENT_OBJECTS:.o=.d)

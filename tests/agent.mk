# The programs that tests/agent/*.bats run under the agent. They are built as users' programs are:
# optimised, and without frame pointers.
HOSTS := $(BUILD)/tests/agent
HOST_FLAGS := -O2 -g -fomit-frame-pointer -pthread -D_GNU_SOURCE -Iinclude -Wall -Wextra \
	$(if $(WERROR),-Werror) -Wl,-z,now $(HOST_EXTRA_FLAGS)
HOST_PROGRAMS := $(addprefix $(HOSTS)/,$(basename $(notdir $(wildcard tests/agent/programs/*.c*))))
HOST_LIBRARIES := $(addprefix $(HOSTS)/lib,first.so second.so early.so cpp.so)
RING_SOURCES := tests/agent/ring_stress.c $(wildcard agent/dump/*.c) agent/base/os.c \
	agent/base/text.c agent/arch/$(AGENT_ARCH).c

.PHONY: agent-test-programs agent-c-programs
test-programs: agent-test-programs $(HOSTS)/ring_stress
agent-test-programs: $(HOST_PROGRAMS) $(HOST_LIBRARIES)
agent-c-programs: $(filter-out %cpp %cpp.so,$(HOST_PROGRAMS) $(HOST_LIBRARIES))

$(HOST_PROGRAMS) $(HOST_LIBRARIES): tests/agent/programs/scenario.h | $(HOSTS)

$(HOSTS):
	mkdir -p $@

$(HOSTS)/code: HOST_FLAGS += -Wl,-rpath,'$$ORIGIN'
$(HOSTS)/requests: HOST_FLAGS += -fno-pie -no-pie
$(HOSTS)/requests: include/shiftprof.h

$(HOSTS)/%: tests/agent/programs/%.c
	$(CC) $(HOST_FLAGS) -o $@ $< -ldl -lrt

$(HOSTS)/%: tests/agent/programs/%.cc
	$(CXX) -std=c++17 $(HOST_FLAGS) -o $@ $<

$(HOSTS)/libfirst.so $(HOSTS)/libsecond.so: $(HOSTS)/lib%.so: tests/agent/libraries/plugin.c
	$(CC) $(HOST_FLAGS) -shared -fPIC -DPLUGIN=$*_plugin -o $@ $<

$(HOSTS)/libearly.so: tests/agent/libraries/early.c
	$(CC) $(HOST_FLAGS) -shared -fPIC -o $@ $< -ldl

$(HOSTS)/libcpp.so: tests/agent/libraries/cpp.cc
	$(CXX) -std=c++17 $(HOST_FLAGS) -shared -fPIC -o $@ $<

$(HOSTS)/ring_stress $(HOSTS)/ring_stress_tsan: $(RING_SOURCES) $(wildcard agent/dump/*.h) | $(HOSTS)
	$(CC) -O2 -g -pthread $(AGENT_FLAGS) $(if $(filter %_tsan,$@),-fsanitize=thread) -o $@ \
		$(RING_SOURCES) -llz4

test-programs: $(HOSTS)/ring_stress_tsan

.PHONY: check-aarch64 check-older-systems
check-aarch64:
	tests/agent/aarch64 $(BUILD)

check-older-systems: all $(HOSTS)/refusing
	tests/agent/older-systems $(BUILD)

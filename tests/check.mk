# `make check` runs every suite; `make check SUITES=tests/command/seal.bats` only those.
# Whatever else the suites need built is a prerequisite of test-programs.
SUITES ?= $(sort $(wildcard tests/*/*.bats)) $(UNIT_TESTS)
TEST_SETTINGS = TEST_BUILD=$(abspath $(BUILD)) TEST_AGENT=$(abspath $(BUILD))/libshiftprof.so

.PHONY: check check-sanitized test-programs
test-programs: all unit-tests

check: test-programs
	@$(TEST_SETTINGS) TEST_COLLECTOR=$(abspath $(BUILD))/shiftprof tests/run $(SUITES)

# The collector and its tests under ASan and UBSan. The agent cannot be built so, because it is
# loaded into ordinary programs: the plain one stands beside them.
SANITIZED := $(BUILD)/sanitized
SANITIZER_FLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined \
	-fno-sanitize-recover=all

check-sanitized: test-programs
	$(MAKE) BUILD=$(SANITIZED) CC=clang CFLAGS='$(SANITIZER_FLAGS)' \
		$(SANITIZED)/shiftprof unit-tests
	cp -f $(BUILD)/libshiftprof.so $(SANITIZED)/
	@$(TEST_SETTINGS) TEST_COLLECTOR=$(abspath $(SANITIZED))/shiftprof \
		G_SLICE=always-malloc UBSAN_OPTIONS=print_stacktrace=1 \
		tests/run $(sort $(wildcard tests/command/*.bats tests/golden/*.bats tests/symbols/*.bats)) \
		$(UNIT_SOURCES:%.c=$(SANITIZED)/%)

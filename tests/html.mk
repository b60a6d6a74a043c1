# The HTML report in a browser: see docs/html.md. Only this and its lint need Node.js.
NODE_MODULES := tests/html/node_modules/.package-lock.json
BROWSER_SETTINGS = $(TEST_SETTINGS) TEST_COLLECTOR=$(abspath $(BUILD))/shiftprof
ODD_NAMES := $(BUILD)/tests/html/odd_names

.PHONY: check-html bench-html
test-programs: $(ODD_NAMES)

check-html: all $(ODD_NAMES) $(NODE_MODULES)
	@$(BROWSER_SETTINGS) tests/run $(sort $(wildcard tests/html/*.test.js))

bench-html: all $(NODE_MODULES)
	@$(BROWSER_SETTINGS) node tests/html/bench.js

$(NODE_MODULES): tests/html/package-lock.json
	cd tests/html && npm ci --silent --ignore-scripts

# Without debug information, so that its functions go by their symbols.
$(ODD_NAMES): tests/html/odd_names.c include/shiftprof.h
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -O0 -pthread -o $@ $<

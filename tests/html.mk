# The HTML report's tests in a browser, and the checks of its script. Only these need Node.js.
NODE_TOOLS := tests/html/node_modules/.bin
NODE_MODULES := tests/html/node_modules/.package-lock.json
PAGE_SOURCES = $(wildcard collector/output/html/page/* tests/html/*.js)
PRETTIER := $(NODE_TOOLS)/prettier --log-level warn --print-width 100 --tab-width 4

.PHONY: check-html lint-page format-page bench-html

$(NODE_MODULES): tests/html/package-lock.json
	cd tests/html && npm ci --silent --ignore-scripts

check-html: all examples $(NODE_MODULES)
	@$(TEST_SETTINGS) TEST_COLLECTOR=$(abspath $(BUILD))/shiftprof \
		tests/run $(sort $(wildcard tests/html/*.test.js))

lint-page: $(NODE_MODULES)
	$(NODE_TOOLS)/eslint --config tests/html/eslint.config.js $(filter %.js,$(PAGE_SOURCES))
	$(NODE_TOOLS)/tsc --project tests/html
	$(PRETTIER) --check $(PAGE_SOURCES)

format-page: $(NODE_MODULES)
	$(PRETTIER) --write $(PAGE_SOURCES)

bench-html: all $(NODE_MODULES)
	@TEST_COLLECTOR=$(abspath $(BUILD))/shiftprof node tests/html/bench.js

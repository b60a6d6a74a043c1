# `make golden` rewrites the expected outputs. Read the diff before you commit it.
.PHONY: golden
golden: all
	rm -rf tests/golden/expected
	for name in $(patsubst %.tar.gz,%,$(notdir $(wildcard tests/golden/recordings/*))); do \
		tests/golden/outputs $(BUILD)/shiftprof $$name tests/golden/expected/$$name || exit; \
	done

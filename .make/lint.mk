# `make lint` checks every source file; `make tidy FILES='a.c b.c'` only those.
SOURCE_DIRECTORIES := $(wildcard agent collector include tests examples docs) .ci .make
find_sources = $(sort $(shell find $(SOURCE_DIRECTORIES) -name node_modules -prune -o \
	-type f \( $(1) \) -print))

FILES ?= $(call find_sources,-name '*.[ch]' -o -name '*.cc')
SCRIPTS = $(call find_sources,-name '*.bash' -o -name '*.bats' -o \
	-perm -u+x -exec grep -qE '^\#!.*\b(ba)?sh$$' {} \;)

.PHONY: lint format check-format tidy shellcheck
lint: check-format tidy shellcheck

format:
	clang-format -i $(FILES)

check-format:
	clang-format --dry-run --Werror $(FILES)

shellcheck:
	shellcheck --external-sources --source-path=SCRIPTDIR $(SCRIPTS)

tidy: $(addprefix tidy/,$(filter %.c,$(FILES)))

tidy_flags = $(if $(filter agent/% tests/agent/%,$(1)),$(AGENT_FLAGS),$(COLLECTOR_FLAGS)) \
	$(if $(findstring /arch/,$(1)),--target=$(basename $(notdir $(1)))-linux-gnu)

# After the build, which generates some of the headers.
tidy/%: % | all
	@clang-tidy --quiet $< -- $(call tidy_flags,$<) -fno-caret-diagnostics \
		-Wno-unknown-warning-option -Wno-ignored-optimization-argument

PYTHON_FILES = $(call find_sources,-name '*.py')

.PHONY: lint-python
lint: lint-python
lint-python:
	flake8 --max-line-length=100 $(PYTHON_FILES)
	mypy --strict --no-error-summary --cache-dir=$(BUILD)/mypy $(PYTHON_FILES)

# The HTML report's script and style, and their tests. tests/html.mk installs the tools.
PAGE_SOURCES = $(wildcard collector/render/html/page/* tests/html/*.js)
NODE_TOOLS := tests/html/node_modules/.bin
PRETTIER := $(NODE_TOOLS)/prettier --log-level warn --print-width 100 --tab-width 4

.PHONY: lint-page format-page
lint: lint-page
lint-page: $(NODE_MODULES)
	$(NODE_TOOLS)/eslint --config tests/html/eslint.config.js $(filter %.js,$(PAGE_SOURCES))
	$(NODE_TOOLS)/tsc --project tests/html
	$(PRETTIER) --check $(PAGE_SOURCES)

format-page: $(NODE_MODULES)
	$(PRETTIER) --write $(PAGE_SOURCES)

# make            build/shiftprof and build/libshiftprof.so; installs nothing
# make demo       installs what is missing, records an example before and after, prints the report
# make test       installs what is missing and runs the tests (make check: installs nothing)
# make install    also uninstall, dist and deb: see docs/install.md
# make lint       also fuzz and bench: see docs/development.md

VERSION := 0.1.0
BUILD ?= build
PKG_CONFIG ?= pkg-config

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
COMMON_FLAGS := -std=gnu11 -D_GNU_SOURCE -DSHIFTPROF_VERSION='"$(VERSION)"' -Iinclude \
	$(WARNINGS) $(if $(WERROR),-Werror)

PACKAGES = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' .make/packages
IN_PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all clean demo test bench
.DELETE_ON_ERROR:

all:

clean:
	rm -rf $(BUILD)

# These three first install what is missing, so leave the rest to a second make.
demo:
	@$(PACKAGES) install build
	@echo 'Building...'
	@$(MAKE) -s $(IN_PARALLEL) run-demo

test:
	@$(PACKAGES) install build manual test
	@$(MAKE) -s $(IN_PARALLEL) check

bench:
	@$(PACKAGES) install build bench
	@$(MAKE) -s $(IN_PARALLEL) run-bench

include .make/install.mk

ifneq ($(filter-out clean demo test bench uninstall dist,$(or $(MAKECMDGOALS),all)),)
# Before the other makefiles are read, so that nothing else complains of a missing package first.
MISSING := $(shell [ $(BUILD)/packages-found -nt .make/packages.txt ] || \
	{ $(PACKAGES) check build 2>&1 && mkdir -p $(BUILD) && touch $(BUILD)/packages-found; })
$(if $(MISSING),$(error $(MISSING)))

include $(wildcard agent/*.mk collector/*.mk examples/*.mk tests/*.mk docs/*.mk) .make/lint.mk
endif

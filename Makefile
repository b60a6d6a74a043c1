VERSION := 0.1.0
BUILD ?= build
PKG_CONFIG ?= pkg-config

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
COMMON_FLAGS := -std=gnu11 -D_GNU_SOURCE -DSHIFTPROF_VERSION='"$(VERSION)"' -Iinclude \
	$(WARNINGS) $(if $(WERROR),-Werror)

.PHONY: all clean
.DELETE_ON_ERROR:

all:

clean:
	rm -rf $(BUILD)

include $(wildcard agent/*.mk collector/*.mk examples/*.mk tests/*.mk docs/*.mk)

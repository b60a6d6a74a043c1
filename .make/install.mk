# make install, uninstall, dist and deb: see docs/install.md.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

PKGCONFIG_FILE = $(DATADIR)/pkgconfig/shiftprof.pc
COMPLETION_FILE = $(DATADIR)/bash-completion/completions/shiftprof
MANUAL_PAGES := $(basename $(notdir $(wildcard docs/man/*.scd)))
manual_path = $(MANDIR)/man$(subst .,,$(suffix $(1)))/$(1)

# The loader finds /usr/local/lib only through its cache.
LDCONFIG ?= /sbin/ldconfig
UPDATE_LOADER_CACHE = $(if $(DESTDIR),,if [ "$$(id -u)" = 0 ]; then $(LDCONFIG); fi)

.PHONY: install install-manual uninstall dist deb FORCE

install: all install-manual
	install -D -m 755 $(BUILD)/shiftprof '$(DESTDIR)$(BINDIR)/shiftprof'
	install -D -m 644 $(BUILD)/libshiftprof.so '$(DESTDIR)$(LIBDIR)/libshiftprof.so'
	install -D -m 644 include/shiftprof.h '$(DESTDIR)$(INCLUDEDIR)/shiftprof.h'
	install -D -m 644 collector/cli/completion.bash '$(DESTDIR)$(COMPLETION_FILE)'
	@printf '%s\n' 'includedir=$(INCLUDEDIR)' 'agent=$(LIBDIR)/libshiftprof.so' '' \
		'Name: shiftprof' 'Description: Tells shiftprof about requests and work (header only)' \
		'Version: $(VERSION)' 'Cflags: "-I$${includedir}"' \
		| install -D -m 644 /dev/stdin '$(DESTDIR)$(PKGCONFIG_FILE)'
	@$(UPDATE_LOADER_CACHE)

install-manual: $(BUILD)/shiftprof
ifeq ($(shell command -v scdoc),)
	@echo 'The manual pages are left out: they need the package scdoc.' >&2
else
	@$(foreach page,$(MANUAL_PAGES),roff=$$(docs/man/assemble $< $(page)) && printf '%s\n' "$$roff" \
		| install -D -m 644 /dev/stdin '$(DESTDIR)$(call manual_path,$(page))' &&) true
endif

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/shiftprof' '$(DESTDIR)$(LIBDIR)/libshiftprof.so' \
		'$(DESTDIR)$(INCLUDEDIR)/shiftprof.h' '$(DESTDIR)$(COMPLETION_FILE)' \
		'$(DESTDIR)$(PKGCONFIG_FILE)'
	@rm -f $(foreach page,$(MANUAL_PAGES),'$(DESTDIR)$(call manual_path,$(page))')
	@$(UPDATE_LOADER_CACHE)

# The collector is told the way from BINDIR to LIBDIR, which a new PREFIX does not change: so
# `sudo make install` has nothing to rebuild, and an installation can be moved.
AGENT_PLACE = $(shell realpath -ms --relative-to='$(BINDIR)' '$(LIBDIR)')
$(BUILD)/collector/launch/agent_path.o: override CPPFLAGS += -DLIBDIR='"$(AGENT_PLACE)"'
$(BUILD)/collector/launch/agent_path.o: $(BUILD)/agent-place
$(BUILD)/agent-place: FORCE
	@echo '$(AGENT_PLACE)' | cmp -s - $@ || echo '$(AGENT_PLACE)' >$@

DIST_FILES := Makefile README.md LICENSE agent collector include tests examples docs \
	.ci .make .clang-format .clang-tidy .gitignore

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/shiftprof-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--exclude=node_modules --exclude=__pycache__ --transform='s,^,shiftprof-$(VERSION)/,S' \
		$(DIST_FILES)

deb: all
	@$(PACKAGES) check manual deb
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/shiftprof
	.make/pack-deb $(BUILD)/deb $(VERSION) $(BUILD)

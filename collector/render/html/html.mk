# The page's style and script are compiled into the collector. The script's modules are joined into
# one by dropping their imports and exports, so no two may declare the same top-level name.
PAGE := collector/render/html/page
PAGE_STYLES := $(sort $(wildcard $(PAGE)/*.css))
PAGE_MODULES := $(filter-out $(PAGE)/main.js,$(sort $(wildcard $(PAGE)/*.js))) $(PAGE)/main.js
AS_INITIALISER := od -An -v -tx1 | sed 's/[0-9a-f][0-9a-f]/0x&,/g'

$(BUILD)/generated/page_style.inc: $(PAGE_STYLES) $(PAGE)
	@mkdir -p $(@D)
	cat $(PAGE_STYLES) | $(AS_INITIALISER) >$@

$(BUILD)/generated/page_script.inc: $(PAGE_MODULES) $(PAGE)
	@mkdir -p $(@D)
	sed -e '/^import .*;$$/d' -e '/^import {$$/,/;$$/d' -e 's/^export //' $(PAGE_MODULES) \
		| $(AS_INITIALISER) >$@

$(BUILD)/collector/render/html/file.o: $(BUILD)/generated/page_style.inc \
	$(BUILD)/generated/page_script.inc

#include "importing.h"

#include "base/each.h"
#include "compare/breakdown.h"
#include "export/pprof.h"
#include "input/import/content.h"
#include "input/import/import.h"
#include "input/import/pprof.h"

#include <math.h>

static void check_profile(const struct profile *profile)
{
    const struct run *run = profile->runs->pdata[0];
    FOR_EACH (struct site, site, run->sites)
        g_assert_true(site->stack && isfinite(site->seconds) &&
                      g_utf8_validate(site->stack->frame->function, -1, NULL));
    breakdown_destroy(
        breakdown_create(profile, profile, &(struct breakdown_options){.detail = DETAIL_CALLS}));

    g_autoptr(GBytes) exported = pprof_export(profile);
    g_autoptr(GBytes) content = content_decode(exported, "export", NULL);
    g_autoptr(Profile) again = import_content(content, "export", &(struct input_options){0}, NULL);
    g_assert_nonnull(again);
}

void importing_check(importer *import, const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) raw = g_bytes_new(data, size);
    g_autoptr(GBytes) content = content_decode(raw, "input", &error);
    if (!content)
        return;
    /* Text importers are given only text. Other content goes where the product would send it. */
    if (import != pprof_import && !content_is_text(content))
        import = import_content;
    import_has_two_sides(content);
    struct input_options options = {.with_events = true, .side = size % 2 ? "a" : NULL};
    g_autoptr(Profile) profile = import(content, "input", &options, &error);
    g_assert_true(!profile != !error);
    if (profile)
        check_profile(profile);
}

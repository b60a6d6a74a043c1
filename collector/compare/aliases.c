#include "compare/aliases.h"

#include "base/name.h"
#include "symbols/runtime.h"

#include <string.h>

void aliases_init(struct aliases *aliases)
{
    aliases->of_system = g_hash_table_new(NULL, NULL);
    FOR_EACH_SIDE (side) {
        aliases->names[side] = g_hash_table_new(NULL, NULL);
        aliases->inlined[side] = g_hash_table_new(NULL, NULL);
        aliases->called[side] = g_hash_table_new(NULL, NULL);
        aliases->unnamed[side] = g_hash_table_new(NULL, NULL);
    }
}

void aliases_deinit(struct aliases *aliases)
{
    g_hash_table_unref(aliases->of_system);
    FOR_EACH_SIDE (side) {
        g_hash_table_unref(aliases->names[side]);
        g_hash_table_unref(aliases->inlined[side]);
        g_hash_table_unref(aliases->called[side]);
        g_hash_table_unref(aliases->unnamed[side]);
    }
}

static const char *name_of(const struct frame *frame, enum side side, const void *data)
{
    const struct aliases *aliases = data;
    void *function = (void *)frame->function, *alias;
    bool is_new =
        g_hash_table_add(frame->inlined ? aliases->inlined[side] : aliases->called[side], function);
    /* Builds of the user's own may be named for their sides. The system's programs are not. */
    if (is_new && frame->module && module_is_systems(frame->module))
        g_hash_table_add(aliases->of_system, function);
    if (is_new && frame->build_id && !frame->runtime && frame->kind == FRAME_UNNAMED)
        g_hash_table_insert(aliases->unnamed[side], function, (void *)frame->build_id);
    return g_hash_table_lookup_extended(aliases->names[side], function, NULL, &alias) ? alias
                                                                                      : function;
}

struct renaming aliases_renaming(struct aliases *aliases)
{
    return (struct renaming){name_of, aliases};
}

/* The build ids of a side's stripped modules, each to its module's name. */
static GHashTable *stripped_builds(const struct aliases *aliases, enum side side)
{
    GHashTable *builds = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, aliases->unnamed[side]);
    for (void *function, *build_id; g_hash_table_iter_next(&each, &function, &build_id);)
        if (!g_hash_table_contains(builds, build_id))
            g_hash_table_insert(builds, build_id, (void *)function_module(function));
    return builds;
}

static gboolean has_value(G_GNUC_UNUSED void *key, void *value, void *wanted)
{
    return value == wanted;
}

static gboolean is_missing_from(void *key, G_GNUC_UNUSED void *value, void *table)
{
    return !g_hash_table_contains(table, key);
}

bool aliases_merge_rebuilt_code(struct aliases *aliases)
{
    g_autoptr(GHashTable) a = stripped_builds(aliases, SIDE_A);
    g_autoptr(GHashTable) b = stripped_builds(aliases, SIDE_B);
    if (!g_hash_table_find(a, is_missing_from, b) || !g_hash_table_find(b, is_missing_from, a))
        return false;
    bool merged = false;
    FOR_EACH_SIDE (side) {
        GHashTable *others = side == SIDE_A ? b : a;
        GHashTableIter each;
        g_hash_table_iter_init(&each, aliases->unnamed[side]);
        for (void *function, *build_id; g_hash_table_iter_next(&each, &function, &build_id);) {
            if (g_hash_table_contains(others, build_id))
                continue;
            const char *module = function_module(function);
            bool is_rebuilt = g_hash_table_find(others, has_value, (void *)module);
            if (!is_rebuilt && g_hash_table_contains(aliases->of_system, function))
                continue;
            const char *alias = function_for_module(is_rebuilt ? module : "the program");
            merged = true;
            g_hash_table_insert(aliases->names[side], function, (void *)alias);
        }
    }
    return merged;
}

bool aliases_inlined_only_on(const struct aliases *aliases, const char *function, enum side side)
{
    return g_hash_table_contains(aliases->inlined[side], function) &&
           !g_hash_table_contains(aliases->called[side], function) &&
           g_hash_table_contains(aliases->called[!side], function) &&
           !g_hash_table_contains(aliases->inlined[!side], function);
}

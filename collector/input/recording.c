#include "input/recording.h"

#include "base/each.h"
#include "input/dump/assembly.h"
#include "input/dump/repetitions.h"

/* By directory. */
static GHashTable *symbolizers_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)symbolizer_destroy);
}

static struct run *read_run(const struct listed_run *listed, GHashTable *symbolizers,
                            bool with_events, GPtrArray *warnings, GError **error)
{
    struct symbolizer *symbolizer = g_hash_table_lookup(symbolizers, listed->directory);
    if (!symbolizer) {
        symbolizer = symbolizer_create(listed->directory, warnings);
        g_hash_table_insert(symbolizers, listed->directory, symbolizer);
    }
    return assembly_read_run(listed, symbolizer, with_events, warnings, error);
}

struct profile *recording_load(const char *path, const struct input_options *options,
                               GError **error)
{
    g_autoptr(Profile) profile = profile_create(path);
    g_autoptr(GPtrArray) runs = catalogue_list(path, ALL_RUNS, profile->warnings, error);
    if (!runs)
        return NULL;
    repetitions_choose(runs, options, profile);

    g_autoptr(GHashTable) symbolizers = symbolizers_create();
    FOR_EACH (struct listed_run, listed, runs) {
        struct run *run =
            read_run(listed, symbolizers, options->with_events, profile->warnings, error);
        if (!run)
            return NULL;
        g_ptr_array_add(profile->runs, run);
    }
    if (options->column && !profile_choose_column(profile, options->column, error))
        return NULL;
    return g_steal_pointer(&profile);
}

/* A process that is killed leaves its dump at full size, and tar or scp would copy the holes. */
static void cut_dead_dumps(const struct listed_run *listed)
{
    FOR_EACH (struct listed_dump, dump, listed->dumps)
        if (dump->header.status == DUMP_RUNNING)
            dump_file_cut_if_dead(dump->path);
}

bool recording_seal(const char *directory, uint64_t run_id, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) runs = catalogue_list(directory, run_id, warnings, error);
    if (!runs)
        return false;
    g_autoptr(GHashTable) symbolizers = symbolizers_create();
    FOR_EACH (struct listed_run, listed, runs) {
        cut_dead_dumps(listed);
        g_autoptr(Run) run = read_run(listed, symbolizers, false, warnings, error);
        if (!run)
            return false;
    }
    FOR_EACH_VALUE (struct symbolizer, symbolizer, symbolizers)
        if (!symbolizer_seal(symbolizer, error))
            return false;
    return true;
}

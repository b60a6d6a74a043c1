#include "input/dump/repetitions.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "input/dump/catalogue.h"
#include "input/dump/provenance.h"

enum {
    MOST_NAMED = 3
};

struct identity {
    const char *command, *settings, *labels;
    GHashTable *builds; /* a module's path to its key */
};

static void identity_clear(void *data)
{
    g_hash_table_unref(((struct identity *)data)->builds);
}

static struct identity identify(const struct listed_run *run)
{
    struct identity identity = {.builds = g_hash_table_new(NULL, NULL)};
    FOR_EACH (struct listed_dump, dump, run->dumps) {
        g_autoptr(DumpFile) file = dump_file_load(dump->path, NULL);
        if (!file)
            continue;
        if (!identity.settings) {
            identity.command = provenance_command(file);
            identity.settings = provenance_settings(file);
            identity.labels = provenance_labels(file);
        }
        FOR_EACH_RECORD (struct dump_module, record, file, DUMP_MODULE) {
            struct module_identity module;
            if (!provenance_module(record, &module) || module.path[0] != '/')
                continue;
            /* The same command may start a program in another directory. */
            bool is_the_command = record->id == 1 && dump == listed_run_first(run);
            g_hash_table_insert(identity.builds,
                                (void *)name_intern(is_the_command ? "the program" : module.path),
                                (void *)name_intern(module.key));
        }
    }
    return identity;
}

/* How `other` differs from `newest`; or NULL, and then its modules are added to `newest`. */
static const char *find_difference(struct identity *newest, const struct identity *other)
{
    if (other->command != newest->command)
        return name_printf("ran %s", other->command ?: "another command");
    if (other->settings != newest->settings)
        return "had other settings";
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, other->builds);
    for (void *path, *key, *known; g_hash_table_iter_next(&iterator, &path, &key);)
        if ((known = g_hash_table_lookup(newest->builds, path)) && known != key)
            return name_printf("had another build of %s", (const char *)path);
    g_hash_table_iter_init(&iterator, other->builds);
    for (void *path, *key; g_hash_table_iter_next(&iterator, &path, &key);)
        g_hash_table_insert(newest->builds, path, key);
    return NULL;
}

/* Returns how well the runs that are kept match. */
static enum label_match keep_best_labelled(GPtrArray *runs, GArray *identities,
                                           const struct label_query *where)
{
    enum label_match best = LABELS_DIFFER;
    for (unsigned i = 0; i < runs->len; i++)
        best = MAX(best,
                   label_query_match(where, g_array_index(identities, struct identity, i).labels));
    for (unsigned i = runs->len; i-- > 0;) {
        if (label_query_match(where, g_array_index(identities, struct identity, i).labels) < best) {
            g_ptr_array_remove_index(runs, i);
            g_array_remove_index(identities, i);
        }
    }
    return best;
}

static void keep_like_newest(GPtrArray *runs, GArray *identities, struct profile *profile)
{
    struct identity *newest = &g_array_index(identities, struct identity, runs->len - 1);
    g_autoptr(GString) named = g_string_new(NULL);
    unsigned left_out = 0;
    for (unsigned i = runs->len - 1; i-- > 0;) {
        const char *difference =
            find_difference(newest, &g_array_index(identities, struct identity, i));
        if (!difference)
            continue;
        double started = (double)listed_run_first(runs->pdata[i])->header.start_unix_ns / 1e9;
        if (left_out++ < MOST_NAMED)
            g_string_append_printf(named, "%sthat of %s %s", named->len ? "; " : "",
                                   format_date(started), difference);
        g_ptr_array_remove_index(runs, i);
    }
    if (left_out)
        warnings_add(
            profile->warnings, WARNING_MIXED_RUNS,
            "%s holds runs that differ, so it is read without %s: %s%s. --merge pools them.",
            profile->source, format_counted(left_out, "older run"), named->str,
            left_out > MOST_NAMED ? "; and more" : "");
}

void repetitions_choose(GPtrArray *runs, const struct input_options *options,
                        struct profile *profile)
{
    if (runs->len == 1 || (options->merge && !options->where))
        return;
    g_autoptr(GArray) identities = g_array_new(false, false, sizeof(struct identity));
    g_array_set_clear_func(identities, identity_clear);
    FOR_EACH (struct listed_run, run, runs) {
        struct identity identity = identify(run);
        g_array_append_val(identities, identity);
    }
    /* If no run will do, all are read, so that the message can say what labels there are. */
    if (keep_best_labelled(runs, identities, options->where) != LABELS_DIFFER && !options->merge)
        keep_like_newest(runs, identities, profile);
}

#include "input/dump/provenance.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "base/text.h"
#include "model/labels.h"

#include <shiftprof_settings.h>

static GPtrArray *all_values(const struct dump_file *file, const char *key)
{
    GPtrArray *values = g_ptr_array_new();
    unsigned position = 0;
    const struct dump_text *facts = dump_file_next(file, &position, DUMP_FACTS, sizeof *facts);
    size_t length = strlen(key);
    for (const char *cursor = facts ? facts->text : NULL, *fact;
         facts && (fact = dump_record_string(facts, &cursor));)
        if (strncmp(fact, key, length) == 0 && fact[length] == '=')
            g_ptr_array_add(values, (void *)(fact + length + 1));
    return values;
}

const char *provenance_value(const struct dump_file *file, const char *key)
{
    g_autoptr(GPtrArray) values = all_values(file, key);
    return values->len ? values->pdata[0] : NULL;
}

static const char *join_for_shell(const GPtrArray *words)
{
    g_autoptr(GString) line = g_string_new(NULL);
    FOR_EACH (const char, word, words)
        g_string_append_printf(line, "%s%s", line->len ? " " : "", text_for_shell(word));
    return line->len ? name_intern(line->str) : NULL;
}

const char *provenance_command(const struct dump_file *file)
{
    g_autoptr(GPtrArray) arguments = all_values(file, "argument");
    return join_for_shell(arguments);
}

const char *provenance_labels(const struct dump_file *file)
{
    return labels_merge(provenance_value(file, "labels"), NULL);
}

/* NULL if the agent was all that was preloaded. */
static const char *preload_without_agent(const char *libraries)
{
    g_auto(GStrv) paths = g_strsplit_set(libraries, ": ", -1);
    g_autoptr(GString) others = g_string_new(NULL);
    for (char **path = paths; *path; path++)
        if (**path && !strstr(*path, "libshiftprof"))
            g_string_append_printf(others, "%s%s", others->len ? ":" : "LD_PRELOAD=", *path);
    return others->len ? name_intern(others->str) : NULL;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *environment(const struct dump_file *file)
{
    static const char preload[] = "LD_PRELOAD=";
    g_autoptr(GPtrArray) entries = all_values(file, "environment");
    for (unsigned i = entries->len; i-- > 0;) {
        const char *entry = entries->pdata[i];
        if (g_str_has_prefix(entry, preload) &&
            !(entries->pdata[i] = (void *)preload_without_agent(entry + strlen(preload))))
            g_ptr_array_remove_index(entries, i);
    }
    g_ptr_array_sort(entries, compare_strings);
    return join_for_shell(entries);
}

static const char *wrap_setting(unsigned wrapped_states)
{
    if (wrapped_states == STATES_WRAPPED)
        return "all";
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH_STATE (state)
        if (wrapped_states & 1U << state)
            g_string_append_printf(list, "%s%s", list->len ? "," : "", state_name(state));
    return list->len ? name_intern(list->str) : "none";
}

const char *provenance_settings(const struct dump_file *file)
{
    return name_printf("%s %u %s", wrap_setting(file->header.wrapped_states), file->header.hz,
                       environment(file) ?: "");
}

bool provenance_module(const struct dump_module *record, struct module_identity *identity)
{
    const char *cursor = record->text;
    identity->path = dump_record_string(record, &cursor);
    const char *build_id = dump_record_string(record, &cursor);
    identity->build_id = build_id && *build_id ? build_id : NULL;
    identity->key = dump_record_string(record, &cursor);
    return identity->key;
}

static void set_if_known(struct run *run, const char *key, const char *value)
{
    if (value)
        run_set_fact(run, key, value);
}

void provenance_set_facts(struct run *run, const struct dump_file *file)
{
    static const char *const as_written[] = {"executable",   "directory", "host",  "kernel",
                                             "architecture", "processor", "glibc", "agent"};
    set_if_known(run, "command", provenance_command(file));
    for (size_t i = 0; i < G_N_ELEMENTS(as_written); i++)
        set_if_known(run, as_written[i], provenance_value(file, as_written[i]));
    run_set_fact(run, "cpus", name_printf("%g", file->header.milli_cpus / 1000.0));
    run_set_fact(run, "wrap", wrap_setting(file->header.wrapped_states));
    run_set_fact(run, "hz", name_printf("%u", file->header.hz));
    const char *size = provenance_value(file, "size");
    set_if_known(run, "size", size ? format_bytes(g_ascii_strtod(size, NULL)) : NULL);
    set_if_known(run, "labels", provenance_labels(file));
    set_if_known(run, "environment", environment(file));
}

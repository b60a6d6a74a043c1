#include "export/pprof.h"

#include "aggregate/paths.h"
#include "base/each.h"
#include "base/name.h"
#include "pprof/conventions.h"
#include "symbols/runtime.h"

#include <math.h>
#include <string.h>

enum {
    MOST_COLUMNS = 3
};

struct columns {
    bool samples, calls, allocations;
    enum state state; /* the only one, or STATE_COUNT */
};

static struct columns choose_columns(const struct profile *profile)
{
    if (value_is_memory(profile->column))
        return (struct columns){.state = STATE_ALLOCATOR,
                                .allocations = profile->column == VALUE_BYTES};
    struct columns columns = {.state = STATE_COUNT};
    unsigned states = 0;
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites) {
            columns.samples |= site->samples > 0;
            columns.calls |= site->calls > 0;
            states |= 1U << site->state;
        }
    FOR_EACH_STATE (state)
        if (states == 1U << state)
            columns.state = state;
    columns.samples &= strcmp(profile->unit, PPROF_SAMPLES_COLUMN) != 0;
    columns.calls &= strcmp(profile->unit, PPROF_CALLS_COLUMN) != 0;
    return columns;
}

void pprof_add_weight_column(struct encoder *encoder, const char *unit, enum state state,
                             double sample_period)
{
    const char *type = unit, *stored_unit = "count";
    double period = 1;
    if (strcmp(unit, "seconds") == 0) {
        type = state == STATE_COUNT ? "time" : state_name(state);
        stored_unit = "nanoseconds";
        period = state == STATE_CPU && sample_period > 0 ? sample_period * 1e9 : 1;
    } else if (strcmp(unit, "bytes") == 0) {
        type = state == STATE_ALLOCATOR ? "alloc_space" : "space";
        stored_unit = unit;
    } else if (strcmp(unit, "allocations") == 0) {
        type = "alloc_objects";
    }
    encoder_add_column(encoder, type, stored_unit);
    encoder_set_period(encoder, type, stored_unit, period);
}

static void add_user_labels(struct encoder *encoder, const char *labels)
{
    static const char *const taken[] = {
        PPROF_THREAD_NAME,
        PPROF_THREAD_ID,
        PPROF_PROCESS_NAME,
        PPROF_PROCESS_ID,
        PPROF_STATE,
        PPROF_OP,
        PPROF_CALL,
        PPROF_LOCK,
        PPROF_HOLDER,
        PPROF_FILE,
        NULL,
    };
    g_autofree char *pairs = g_strdup(labels);
    for (char *rest = pairs, *value; (value = strsep(&rest, ","));) {
        const char *key = strsep(&value, "=");
        bool clashes = g_strv_contains(taken, key) || g_str_has_prefix(key, PPROF_USER_PREFIX);
        encoder_label(encoder, clashes ? name_printf(PPROF_USER_PREFIX "%s", key) : key, value);
    }
}

static void add_labels(struct encoder *encoder, const struct site *site)
{
    encoder_label(encoder, PPROF_STATE, state_name(site->state));
    encoder_label(encoder, PPROF_OP, site->op);
    encoder_label(encoder, PPROF_CALL, site->call);
    encoder_label(encoder, PPROF_FILE, site->file);
    if (site->lock) {
        encoder_label(encoder, PPROF_LOCK, site->lock->name);
        encoder_label(encoder, PPROF_HOLDER, stack_function(site->peer_stack));
    }
    if (site->thread) {
        encoder_label(encoder, PPROF_THREAD_NAME, site->thread->name);
        encoder_label_number(encoder, PPROF_THREAD_ID, site->thread->tid);
    }
    if (site->thread && site->thread->process) {
        encoder_label(encoder, PPROF_PROCESS_NAME, site->thread->process->name);
        encoder_label_number(encoder, PPROF_PROCESS_ID, site->thread->process->pid);
    }
    add_user_labels(encoder, site->labels);
}

static void add_site(struct encoder *encoder, const struct profile *profile, struct columns columns,
                     const struct site *site)
{
    double values[MOST_COLUMNS], *value = values;
    if (columns.samples)
        *value++ = site->samples;
    if (columns.calls)
        *value++ = site->calls / profile->runs->len;
    if (columns.allocations)
        *value++ = site->allocations / profile->runs->len;
    *value = paths_stored_weight(profile, site);
    if (value_is_memory(profile->column) && *value == 0)
        return;
    add_labels(encoder, site);
    encoder_add_sample(encoder, site->stack, values);
}

static void add_provenance(struct encoder *encoder, const struct profile *profile)
{
    const struct run *first = profile->runs->pdata[0];
    double elapsed = 0;
    FOR_EACH (struct run, run, profile->runs)
        elapsed += run->elapsed;
    encoder_set_time(encoder, first->started, elapsed / profile->runs->len);
    encoder_add_comment(encoder, PPROF_SIGNATURE SHIFTPROF_VERSION);
    if (profile->runs->len > 1)
        encoder_add_comment(encoder, name_printf("The mean of %u runs. Samples are their total.",
                                                 profile->runs->len));
    FOR_EACH (struct warning, warning, profile->warnings)
        encoder_add_comment(encoder, warning->message);
}

/* A frame in the run's program. Another tool's file does not name that, so any executable does. */
static struct frame find_program(const struct run *run)
{
    struct frame program = {.module = run_fact(run, "program"),
                            .build_id = run_fact(run, "build_id")};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct site, site, run->sites)
        for (const struct stack *at = site->stack; at; at = at->caller) {
            const char *path = at->frame->module;
            if (!path || !g_hash_table_add(seen, (void *)path))
                continue;
            g_autofree char *name = g_path_get_basename(path);
            if (program.module ? strcmp(name, program.module) == 0
                               : *name != '[' && strcmp(name, module_short_name(path)) == 0)
                return *at->frame;
        }
    return program;
}

GBytes *pprof_export(const struct profile *profile)
{
    const struct run *first = profile->runs->pdata[0];
    struct columns columns = choose_columns(profile);
    g_autoptr(Encoder) encoder = encoder_create();
    add_provenance(encoder, profile);
    struct frame program = find_program(first);
    encoder_set_program(encoder, &program);
    if (columns.samples)
        encoder_add_column(encoder, PPROF_SAMPLES_COLUMN, "count");
    if (columns.calls)
        encoder_add_column(encoder, PPROF_CALLS_COLUMN, "count");
    if (columns.allocations)
        encoder_add_column(encoder, "alloc_objects", "count");
    pprof_add_weight_column(encoder, profile->unit, columns.state, first->sample_period);
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites)
            add_site(encoder, profile, columns, site);
    g_autoptr(GBytes) packed = encoder_pack(encoder);
    return encoder_gzip(packed);
}

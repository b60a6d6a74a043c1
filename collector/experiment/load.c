#include "experiment/load.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"

static struct run *timed_run(double started, double elapsed, double work)
{
    struct run *run = run_create();
    run->started = started;
    run->elapsed = elapsed;
    run->work = work;
    return run;
}

static struct run *launch_as_run(const struct saved_launch *launch)
{
    return timed_run(launch->started, launch->elapsed, launch->work);
}

/* Takes a profile's runs away from it, and indexes them by id. */
static GHashTable *take_runs(struct profile *profile)
{
    GHashTable *by_id = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)run_destroy);
    size_t count = 0;
    g_autofree struct run **runs = (struct run **)g_ptr_array_steal(profile->runs, &count);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(by_id, (void *)runs[i]->id, runs[i]);
    return by_id;
}

static struct run *take_run(GHashTable *by_id, const char *id)
{
    void *run = NULL;
    g_hash_table_steal_extended(by_id, id, NULL, &run);
    return run;
}

/* Runs are pooled whatever their commands, which differ from pair to pair under --inputs. */
static struct profile *load_ops(const struct saved_experiment *saved, enum pair_role role,
                                const struct arguments *arguments, GError **error)
{
    g_auto(Arguments) wanted;
    arguments_init(&wanted);
    arguments_add(&wanted, "merge", "");
    arguments_add_all(&wanted, arguments, "where");
    g_autofree char *directory = role_directory(saved->directory, role);
    return inputs_load(&wanted, name_intern_raw(directory),
                       role_runs_b(role) ? INPUT_AFTER : INPUT_BEFORE, false, error);
}

static bool load_outcomes(GPtrArray *runs, GPtrArray *warnings,
                          const struct saved_experiment *saved, enum pair_role role,
                          const struct arguments *arguments, GError **error)
{
    const struct saved_launch *first = saved_launch_at(saved, 0, role);
    if (!first->run) {
        for (unsigned i = 0; first->elapsed > 0 && i < saved->pairs->len; i++)
            g_ptr_array_add(runs, launch_as_run(saved_launch_at(saved, i, role)));
        return true;
    }
    g_autoptr(Profile) profile = load_ops(saved, role, arguments, error);
    if (!profile)
        return false;
    FOR_EACH (struct warning, warning, profile->warnings)
        if (warning->code == WARNING_DAMAGED)
            warnings_add(warnings, warning->code, "%s", warning->message);
    g_autoptr(GHashTable) by_id = take_runs(profile);
    for (unsigned i = 0; i < saved->pairs->len; i++) {
        const char *id = saved_launch_at(saved, i, role)->run;
        struct run *run = take_run(by_id, id);
        if (!run)
            return fail(error,
                        "%s lacks run %s, which gave the outcome of pair %u. Restore it, or run "
                        "the experiment again.",
                        profile->source, id, i + 1);
        g_ptr_array_add(runs, run);
    }
    return true;
}

struct experiment *experiment_load_outcomes(const struct saved_experiment *saved,
                                            const struct arguments *arguments, GError **error)
{
    g_autoptr(Experiment) experiment = experiment_create();
    experiment->command_a = saved->command_a;
    experiment->command_b = saved->command_b;
    warnings_add_all(experiment->warnings, saved->warnings);
    if (saved->pairs->len < saved->planned_pairs)
        warnings_add(experiment->warnings, WARNING_CUT_SHORT,
                     "The experiment has only %u of the %s that were planned.", saved->pairs->len,
                     format_counted(saved->planned_pairs, "pair"));

    GPtrArray *runs[ROLE_COUNT] = {
        [ROLE_A] = experiment->a,
        [ROLE_B] = experiment->b,
        [ROLE_CONTROL_A] = experiment->control_a,
        [ROLE_CONTROL_B] = experiment->control_b,
    };
    for (enum pair_role role = 0; role < ROLE_COUNT; role++)
        if (runs[role] &&
            !load_outcomes(runs[role], experiment->warnings, saved, role, arguments, error))
            return NULL;
    return g_steal_pointer(&experiment);
}

/* Timed as the outcome was: from outside, or by the agent. */
static struct run *time_of_profile(const struct saved_experiment *saved, unsigned pair,
                                   enum pair_role role, const struct run *profiled)
{
    return saved_launch_at(saved, pair, ROLE_A)->run
               ? timed_run(profiled->started, profiled->elapsed, profiled->work)
               : launch_as_run(saved_launch_at(saved, pair, role));
}

static void keep_whole_pairs(struct sides *sides, struct experiment *experiment,
                             const struct saved_experiment *saved)
{
    g_autoptr(GHashTable) runs_a = take_runs(sides->a);
    g_autoptr(GHashTable) runs_b = take_runs(sides->b);
    for (unsigned i = 0; i < saved->pairs->len; i++) {
        g_autoptr(Run) a = take_run(runs_a, saved_launch_at(saved, i, ROLE_PROFILED_A)->run);
        g_autoptr(Run) b = take_run(runs_b, saved_launch_at(saved, i, ROLE_PROFILED_B)->run);
        if (!a || !b)
            continue;
        g_ptr_array_add(experiment->profiled_a, time_of_profile(saved, i, ROLE_PROFILED_A, a));
        g_ptr_array_add(experiment->profiled_b, time_of_profile(saved, i, ROLE_PROFILED_B, b));
        g_ptr_array_add(sides->a->runs, g_steal_pointer(&a));
        g_ptr_array_add(sides->b->runs, g_steal_pointer(&b));
    }
    if (sides->a->runs->len < saved->pairs->len)
        warnings_add(experiment->warnings, WARNING_PROFILES_MISSING,
                     "Only %u of the %s have a profile of both sides.", sides->a->runs->len,
                     format_counted(saved->pairs->len, "pair"));
}

bool experiment_load_profiles(struct sides *sides, struct experiment *experiment,
                              const struct saved_experiment *saved,
                              const struct arguments *arguments, GError **error)
{
    if (saved_launch_at(saved, 0, ROLE_PROFILED_A)->run) {
        g_auto(Arguments) pooled;
        arguments_init(&pooled);
        arguments_add(&pooled, "merge", "");
        arguments_add_all(&pooled, arguments, "");
        g_autofree char *a = role_directory(saved->directory, ROLE_PROFILED_A);
        g_autofree char *b = role_directory(saved->directory, ROLE_PROFILED_B);
        if (!inputs_load_paths(sides, &pooled, name_intern_raw(a), name_intern_raw(b),
                               INPUT_TO_SHOW, error))
            return false;
        keep_whole_pairs(sides, experiment, saved);
    } else {
        sides->a = profile_create(saved->command_a);
        sides->b = profile_create(saved->command_b);
    }
    if (!sides->a->runs->len) {
        g_ptr_array_add(sides->a->runs, run_create());
        g_ptr_array_add(sides->b->runs, run_create());
    }
    return true;
}

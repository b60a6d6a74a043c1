#include "experiment/load.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "model/cpu_time.h"
#include "stats/basis.h"

static struct run *timed_run(double started, double elapsed, double work)
{
    struct run *run = run_create();
    run->started = started;
    run->elapsed = elapsed;
    run->work = work;
    return run;
}

struct run *launch_as_run(const struct saved_launch *launch)
{
    struct run *run = timed_run(launch->started, launch->elapsed, launch->work);
    run->counters = launch->counters;
    return run;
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
static struct profile *load_variant(const struct saved_experiment *saved, const char *variant,
                                    enum input_side side, const struct arguments *arguments,
                                    GError **error)
{
    g_auto(Arguments) wanted;
    arguments_init(&wanted);
    arguments_add(&wanted, "merge", "");
    arguments_add_all(&wanted, arguments, "where");
    g_autofree char *directory = variant_directory(saved->directory, variant);
    return inputs_load(&wanted, name_intern_raw(directory), side, false, error);
}

static bool load_outcomes(GPtrArray *runs, GPtrArray *warnings,
                          const struct saved_experiment *saved, const char *variant,
                          enum input_side side, const struct arguments *arguments, GError **error)
{
    const struct saved_launch *first = saved_launch_at(saved, 0, variant);
    if (!first || !first->run) {
        for (unsigned i = 0; first && i < saved->pairs->len; i++)
            g_ptr_array_add(runs, launch_as_run(saved_launch_at(saved, i, variant)));
        return true;
    }
    g_autoptr(Profile) profile = load_variant(saved, variant, side, arguments, error);
    if (!profile)
        return false;
    FOR_EACH (struct warning, warning, profile->warnings)
        if (warning->code == WARNING_DAMAGED)
            warnings_add(warnings, warning->code, "%s", warning->message);
    g_autoptr(GHashTable) by_id = take_runs(profile);
    for (unsigned i = 0; i < saved->pairs->len; i++) {
        const char *id = saved_launch_at(saved, i, variant)->run;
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
    experiment->is_duet = saved->is_duet;
    warnings_add_all(experiment->warnings, saved->warnings);
    if (saved->pairs->len < saved->planned_pairs)
        warnings_add(experiment->warnings, WARNING_CUT_SHORT,
                     "The experiment has only %u of the %s that were planned.", saved->pairs->len,
                     format_counted(saved->planned_pairs, "pair"));

    const struct {
        GPtrArray *runs;
        const char *variant;
        enum input_side side;
    } outcomes[] = {
        {experiment->a, outcome_variants[SIDE_A], INPUT_BEFORE},
        {experiment->b, outcome_variants[SIDE_B], INPUT_AFTER},
        {experiment->control_a, control_variants[SIDE_A], INPUT_BEFORE},
        {experiment->control_b, control_variants[SIDE_B], INPUT_BEFORE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++)
        if (!load_outcomes(outcomes[i].runs, experiment->warnings, saved, outcomes[i].variant,
                           outcomes[i].side, arguments, error))
            return NULL;
    return g_steal_pointer(&experiment);
}

/* Timed as the outcome was: from outside, or by the agent. */
static struct run *time_of_profile(const struct saved_experiment *saved, unsigned pair,
                                   enum side side, const struct run *profiled)
{
    return saved_launch_at(saved, pair, outcome_variants[side])->run
               ? timed_run(profiled->started, profiled->elapsed, profiled->work)
               : launch_as_run(saved_launch_at(saved, pair, profiled_variants[side]));
}

static void keep_whole_pairs(struct sides *sides, struct experiment *experiment,
                             const struct saved_experiment *saved)
{
    g_autoptr(GHashTable) runs_a = take_runs(sides->a);
    g_autoptr(GHashTable) runs_b = take_runs(sides->b);
    for (unsigned i = 0; i < saved->pairs->len; i++) {
        g_autoptr(Run) a =
            take_run(runs_a, saved_launch_at(saved, i, profiled_variants[SIDE_A])->run);
        g_autoptr(Run) b =
            take_run(runs_b, saved_launch_at(saved, i, profiled_variants[SIDE_B])->run);
        if (!a || !b)
            continue;
        g_ptr_array_add(experiment->profiled_a, time_of_profile(saved, i, SIDE_A, a));
        g_ptr_array_add(experiment->profiled_b, time_of_profile(saved, i, SIDE_B, b));
        g_ptr_array_add(sides->a->runs, g_steal_pointer(&a));
        g_ptr_array_add(sides->b->runs, g_steal_pointer(&b));
    }
    if (sides->a->runs->len < saved->pairs->len)
        warnings_add(experiment->warnings, WARNING_PROFILES_MISSING,
                     "Only %u of the %s have a profile of both sides.", sides->a->runs->len,
                     format_counted(saved->pairs->len, "pair"));
}

/* In a duet each side waits for the other's turns, which is no part of the program. */
static void keep_cpu_time(struct sides *sides, const struct experiment *experiment)
{
    struct profile *profiles[] = {sides->a, sides->b};
    FOR_EACH_SIDE (side) {
        FOR_EACH (struct run, run, profiles[side]->runs)
            run_keep_cpu_time(run);
        profiles[side]->partial |= warnings_have_level(experiment->warnings, LEVEL_VOID);
    }
}

bool experiment_load_profiles(struct sides *sides, struct experiment *experiment,
                              const struct saved_experiment *saved,
                              const struct arguments *arguments, GError **error)
{
    const struct saved_launch *first = saved_launch_at(saved, 0, profiled_variants[SIDE_A]);
    if (first && first->run) {
        g_auto(Arguments) pooled;
        arguments_init(&pooled);
        arguments_add(&pooled, "merge", "");
        arguments_add_all(&pooled, arguments, "");
        g_autofree char *a = variant_directory(saved->directory, profiled_variants[SIDE_A]);
        g_autofree char *b = variant_directory(saved->directory, profiled_variants[SIDE_B]);
        if (!inputs_load_paths(sides, &pooled, name_intern_raw(a), name_intern_raw(b),
                               INPUT_TO_SHOW, error))
            return false;
        keep_whole_pairs(sides, experiment, saved);
        if (saved->is_duet)
            keep_cpu_time(sides, experiment);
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

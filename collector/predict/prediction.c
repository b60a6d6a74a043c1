#include "predict/prediction.h"

#include "base/each.h"
#include "base/format.h"
#include "predict/caveats.h"

#include <math.h>

/* What the range allows for the model's own error: this much of the old time, and this share of
 * the change. */
static const double MODEL_ERROR = 0.02, MODEL_ERROR_OF_CHANGE = 0.1;

static const double STANDARD_ERRORS = 2;
static const double FEW_SAMPLES = 20;

/* A function is overrated if its share of the CPU time is this much more than its removal gains. */
static const double OVERRATED = 0.15;

/* All of a profile's time under one set of targets. */
struct under_targets {
    target_set set;
    double cpu, weight, samples;
};

/* A profile, made ready for trying changes on. */
struct predictor {
    const struct profile *profile;
    const struct limit_analysis *limit;
    struct targets targets;
    GPtrArray *scenarios; /* empty if the limit is unknown */
    GHashTable *sums;     /* struct under_targets */
};

static void predictor_add_site(struct predictor *predictor, const struct site *site)
{
    struct under_targets key = {.set = targets_of(&predictor->targets, site)};
    struct under_targets *sum = g_hash_table_lookup(predictor->sums, &key);
    if (!sum) {
        sum = g_memdup2(&key, sizeof key);
        g_hash_table_add(predictor->sums, sum);
    }
    double weight = profile_weight(predictor->profile, site);
    sum->cpu += site_activity(site) == ACTIVITY_COMPUTE ? weight : site_running(site);
    sum->weight += weight;
    sum->samples += site->samples > 0 ? site->samples : 0;
}

static void predictor_init(struct predictor *predictor, const struct profile *profile,
                           const struct limit_analysis *limit, struct targets targets)
{
    *predictor = (struct predictor){
        profile, limit, targets, g_ptr_array_new_with_free_func((GDestroyNotify)scenario_destroy),
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    FOR_EACH (struct usage, usage, limit->usages)
        if (limit->limit.kind != LIMIT_UNKNOWN && usage->run->elapsed > 0)
            g_ptr_array_add(predictor->scenarios, scenario_create(usage, &targets));
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites)
            predictor_add_site(predictor, site);
}

static void predictor_deinit(struct predictor *predictor)
{
    g_ptr_array_unref(predictor->scenarios);
    g_hash_table_unref(predictor->sums);
}

/* What the functions that are cut add up to, without any model. */
struct arithmetic {
    struct under_targets all, chosen;
    double cpu_saved, saved;
};

static struct arithmetic add_up(const struct predictor *predictor, const double *cuts,
                                target_set chosen)
{
    struct arithmetic sums = {0};
    FOR_EACH_VALUE (struct under_targets, sum, predictor->sums) {
        sums.all.cpu += sum->cpu;
        sums.all.weight += sum->weight;
        if (!(sum->set & chosen))
            continue;
        sums.chosen.cpu += sum->cpu;
        sums.chosen.weight += sum->weight;
        sums.chosen.samples += sum->samples;
        double cut = 1 - targets_time_left(sum->set, cuts);
        sums.cpu_saved += cut * sum->cpu;
        sums.saved += cut * sum->weight;
    }
    return sums;
}

static void take_means(struct prediction *prediction, const struct result *results, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        prediction->change += results[i].change / count;
        prediction->low += results[i].low / count;
        prediction->high += results[i].high / count;
    }
}

/* The variance of the mean change: by the spread between runs, or by the samples if more. */
static double variance(const struct prediction *prediction, const struct arithmetic *sums,
                       const struct result *results, unsigned count)
{
    double between = 0;
    for (unsigned i = 0; count > 1 && i < count; i++)
        between += pow(results[i].change - prediction->change, 2) / (count * (count - 1.0));
    double sampling =
        pow(prediction->change, 2) * (1 - prediction->cpu_share) / fmax(1, sums->chosen.samples);
    return fmax(between, sampling);
}

static void widen_range(struct prediction *prediction, double variance_of_change)
{
    double margin = hypot(MODEL_ERROR + MODEL_ERROR_OF_CHANGE * fabs(prediction->change),
                          STANDARD_ERRORS * sqrt(variance_of_change));
    prediction->low = fmax(-1, prediction->low - margin);
    prediction->high += margin;
    if (prediction->bounds->len > 0)
        prediction->high = fmax(0, prediction->high);
}

static void apply_model(struct prediction *prediction, const struct predictor *predictor,
                        const double *cuts, const struct arithmetic *sums)
{
    unsigned count = predictor->scenarios->len;
    g_autofree struct result *results = g_new0(struct result, count);
    g_autofree struct limit *limits = g_new0(struct limit, count);
    for (unsigned i = 0; i < count; i++) {
        const struct scenario *scenario = predictor->scenarios->pdata[i];
        results[i] = scenario_try(scenario, cuts);
        limits[i] = results[i].limit;
        prediction->elapsed += scenario->demands.usage->run->elapsed / count;
    }
    take_means(prediction, results, count);
    unsigned typical = limit_typical(limits, count);
    const struct scenario *scenario = predictor->scenarios->pdata[typical];
    prediction->limit_after = limits[typical];
    prediction->command = run_fact(scenario->demands.usage->run, "command");
    prediction->is_of_server = scenario->demands.usage->run->is_server;
    scenario_list_reappearances(scenario, &results[typical], prediction->reappears);
    caveats_add(prediction, scenario->demands.usage, &results[typical]);
    widen_range(prediction, variance(prediction, sums, results, count));
    for (unsigned i = 0; i < count; i++)
        forecast_deinit(&results[i].forecast);
}

static void apply_amdahl(struct prediction *prediction, const struct predictor *predictor,
                         const struct arithmetic *sums)
{
    prediction->elapsed = NAN;
    prediction->change = sums->all.weight > 0 ? -sums->saved / sums->all.weight : 0;
    prediction->low = prediction->change;
    caveats_add_amdahl_only(prediction, predictor->profile);
}

static void remark_on_evidence(struct prediction *prediction, const struct arithmetic *sums)
{
    if (!(sums->chosen.weight > 0))
        warnings_add(prediction->remarks, WARNING_ONLY_WAITS,
                     "All the time recorded there is waiting for locks or threads, which follows "
                     "from what those are busy with. Make that faster instead.");
    else if (sums->chosen.samples > 0 && sums->chosen.samples < FEW_SAMPLES)
        warnings_add(prediction->remarks, WARNING_FEW_SAMPLES,
                     "This rests on only %s. Record a longer run, or more runs.",
                     format_counted(sums->chosen.samples, "sample"));
}

/* `speedups` are for the targets from `first` on. */
static struct prediction *predict(const struct predictor *predictor, const struct speedup *speedups,
                                  unsigned first, unsigned count)
{
    double cuts[MAX_TARGETS] = {0};
    target_set chosen = 0;
    for (unsigned i = 0; i < count; i++) {
        cuts[first + i] = speedups[i].cut;
        chosen |= (target_set)1 << (first + i);
    }
    struct arithmetic sums = add_up(predictor, cuts, chosen);
    struct prediction prediction = {
        .speedups =
            g_array_append_vals(g_array_new(false, false, sizeof *speedups), speedups, count),
        .amdahl = sums.all.cpu > 0 ? -sums.cpu_saved / sums.all.cpu : 0,
        .cpu_share = sums.all.cpu > 0 ? fmin(1, sums.chosen.cpu / sums.all.cpu) : 0,
        .saved = profile_is_in_seconds(predictor->profile)
                     ? sums.saved / predictor->profile->runs->len
                     : NAN,
        .limit_before = predictor->limit->limit,
        .reappears = g_array_new(false, false, sizeof(struct reappearance)),
        .bounds = warnings_create(),
        .remarks = warnings_create(),
    };
    if (predictor->scenarios->len > 0)
        apply_model(&prediction, predictor, cuts, &sums);
    else
        apply_amdahl(&prediction, predictor, &sums);
    remark_on_evidence(&prediction, &sums);
    return g_memdup2(&prediction, sizeof prediction);
}

struct prediction *prediction_create(const struct profile *profile, const struct speedup *speedups,
                                     unsigned count)
{
    struct targets targets = {.count = count, .with_peer_waits = true};
    for (unsigned i = 0; i < count; i++)
        targets.functions[i] = speedups[i].function;
    g_autoptr(LimitAnalysis) limit = limit_analyse(profile);
    struct predictor predictor;
    predictor_init(&predictor, profile, limit, targets);
    struct prediction *prediction = predict(&predictor, speedups, 0, count);
    predictor_deinit(&predictor);
    return prediction;
}

void prediction_destroy(struct prediction *prediction)
{
    g_array_unref(prediction->speedups);
    g_array_unref(prediction->reappears);
    g_ptr_array_unref(prediction->bounds);
    g_ptr_array_unref(prediction->remarks);
    g_free(prediction);
}

const char *prediction_function(const struct prediction *prediction)
{
    return g_array_index(prediction->speedups, struct speedup, 0).function;
}

static void ranked_function_clear(void *data)
{
    struct ranked_function *ranked = data;
    prediction_destroy(ranked->halved);
    prediction_destroy(ranked->removed);
}

static int compare_gains(const void *left, const void *right)
{
    const struct ranked_function *a = left, *b = right;
    double gain_a = -a->halved->change - a->removed->change;
    double gain_b = -b->halved->change - b->removed->change;
    return COMPARE(gain_b, gain_a);
}

static void ranking_sum_up(struct ranking *ranking)
{
    double most_overrated = OVERRATED;
    for (unsigned i = 0; i < ranking->functions->len; i++) {
        const struct ranked_function *ranked =
            &g_array_index(ranking->functions, struct ranked_function, i);
        warnings_add_all(ranking->bounds, ranked->halved->bounds);
        warnings_add_all(ranking->bounds, ranked->removed->bounds);
        double overrated = ranked->removed->cpu_share + ranked->removed->change;
        if (i > 0 && overrated > most_overrated) {
            most_overrated = overrated;
            ranking->overrated = ranked->removed;
        }
    }
}

struct ranking *ranking_create(const struct profile *profile)
{
    struct ranking ranking = {
        .limit = limit_analyse(profile),
        .functions = g_array_new(false, false, sizeof(struct ranked_function)),
        .bounds = warnings_create(),
    };
    g_array_set_clear_func(ranking.functions, ranked_function_clear);
    struct predictor predictor;
    predictor_init(&predictor, profile, ranking.limit, targets_worth_ranking(profile));
    for (unsigned i = 0; i < predictor.targets.count; i++) {
        const char *function = predictor.targets.functions[i];
        struct ranked_function ranked = {
            .halved = predict(&predictor, &(struct speedup){function, 0.5}, i, 1),
            .removed = predict(&predictor, &(struct speedup){function, 1}, i, 1),
        };
        g_array_append_val(ranking.functions, ranked);
    }
    predictor_deinit(&predictor);
    g_array_sort(ranking.functions, compare_gains);
    ranking_sum_up(&ranking);
    return g_memdup2(&ranking, sizeof ranking);
}

void ranking_destroy(struct ranking *ranking)
{
    limit_analysis_destroy(ranking->limit);
    g_array_unref(ranking->functions);
    g_ptr_array_unref(ranking->bounds);
    g_free(ranking);
}

#include "compare/counter_changes.h"

#include "base/each.h"
#include "compare/comparison.h"
#include "stats/series.h"

#include <math.h>

#define SMALLEST_PAGE 4096

/* A large change is by this factor, and by this much in one run. */
static const struct {
    double factor, least;
} large[COUNTER_COUNT] = {
    [COUNTER_PROCESSES] = {LARGE_PROCESSES},
    [COUNTER_PEAK_RSS] = {LARGE_PEAK_RSS},
    [COUNTER_ALLOCATED_BYTES] = {LARGE_ALLOCATED_BYTES},
    [COUNTER_MINOR_FAULTS] = {LARGE_MINOR_FAULTS},
    [COUNTER_MAJOR_FAULTS] = {LARGE_MAJOR_FAULTS},
    [COUNTER_VOLUNTARY_SWITCHES] = {LARGE_VOLUNTARY_SWITCHES},
    [COUNTER_INVOLUNTARY_SWITCHES] = {LARGE_INVOLUNTARY_SWITCHES},
    [COUNTER_CYCLES] = {LARGE_CYCLES},
};

/* From the runs without the agent where those have it, since the agent adds to most counts. */
static GArray *series_of(const struct comparison *comparison, enum counter counter, enum side side)
{
    const struct experiment *experiment = comparison->experiment;
    const GPtrArray *runs = comparison->sides[side].profile->runs;
    const GPtrArray *bare = !experiment ? runs : side == SIDE_A ? experiment->a : experiment->b;
    if (bare->len && !isnan(((struct run *)bare->pdata[0])->counters.values[counter]))
        runs = bare;
    GArray *series = series_create(0);
    FOR_EACH (struct run, run, runs) {
        double value = run->counters.values[counter] /
                       (counter_adds_up(counter) ? basis_divisor(comparison->basis, run) : 1);
        g_array_append_val(series, value);
    }
    return series;
}

static void measure(struct counter_changes *changes, const struct comparison *comparison,
                    enum counter counter)
{
    g_autoptr(GArray) a = series_of(comparison, counter, SIDE_A);
    g_autoptr(GArray) b = series_of(comparison, counter, SIDE_B);
    double before = changes->sides[SIDE_A].values[counter] = series_mean(a);
    double after = changes->sides[SIDE_B].values[counter] = series_mean(b);
    double per_run = counter_adds_up(counter) ? comparison->sides[SIDE_A].divisor : 1;
    bool are_apart = series_least(a) > series_greatest(b) || series_least(b) > series_greatest(a);
    changes->is_large[counter] = large[counter].factor && are_apart &&
                                 fmax(before / after, after / before) >= large[counter].factor &&
                                 fabs(after - before) * per_run >= large[counter].least;
}

static double change_in(const struct counter_changes *changes, enum counter counter)
{
    return changes->sides[SIDE_B].values[counter] - changes->sides[SIDE_A].values[counter];
}

static void find_allocations(struct counter_changes *changes, struct comparison *comparison)
{
    FOR_EACH_SIDE (side) {
        changes->views[side] = *comparison->sides[side].profile;
        if (!profile_has_column(&changes->views[side], VALUE_BYTES))
            return;
        profile_set_column(&changes->views[side], VALUE_BYTES);
    }
    changes->by_bytes = aggregate_create(&(struct aggregate){
        .profiles = {&changes->views[SIDE_A], &changes->views[SIDE_B]},
        .basis = comparison->basis,
        .renaming = aliases_renaming(&comparison->aliases),
    });
    findings_init(
        &changes->allocations, changes->by_bytes,
        &(struct findings_rules){.paired = comparison->paired, .moves = comparison->moves});
}

/* The largest change in allocation, if it is most of this many bytes. */
static const struct finding *allocation_behind(const struct counter_changes *changes, double bytes)
{
    const GPtrArray *findings = bytes > 0 ? changes->allocations.grew : changes->allocations.shrank;
    const struct finding *largest = findings && findings->len ? findings->pdata[0] : NULL;
    return largest && largest->hotspot.change / bytes >= SHARE_MOST ? largest : NULL;
}

/* A call that blocks gives up the CPU at least once. */
static const struct finding *wait_behind(const struct findings *findings, double switches)
{
    const GPtrArray *lists[] = {findings->shrank, findings->grew, findings->slack};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (struct finding, finding, lists[i]) {
            const struct amount *amount = finding->hotspot.amount;
            double calls = fmax(amount[SIDE_B].calls, 0) - fmax(amount[SIDE_A].calls, 0);
            double blocked =
                finding->hotspot.change - (amount[SIDE_B].on_cpu - amount[SIDE_A].on_cpu);
            if (state_is_timed(finding->hotspot.state) && calls / switches >= SHARE_MOST &&
                blocked / finding->hotspot.change >= SHARE_NOTABLE)
                return finding;
        }
    return NULL;
}

static enum cycles_cause explain_cycles(const struct counter_changes *changes)
{
    const struct counters *a = &changes->sides[SIDE_A], *b = &changes->sides[SIDE_B];
    double share = log(b->instructions / a->instructions) / log(b->cycles / a->cycles);
    if (!changes->is_large[COUNTER_CYCLES] || isnan(share))
        return CYCLES_STEADY;
    return share >= SHARE_MOST ? CYCLES_BY_INSTRUCTIONS : CYCLES_BY_STALLS;
}

void counter_changes_init(struct counter_changes *changes, struct comparison *comparison)
{
    *changes = (struct counter_changes){0};
    FOR_EACH_COUNTER (counter)
        measure(changes, comparison, counter);
    changes->cycles = explain_cycles(changes);
    find_allocations(changes, comparison);

    double peak = change_in(changes, COUNTER_PEAK_RSS) / comparison->sides[SIDE_B].divisor;
    double faulted = change_in(changes, COUNTER_MINOR_FAULTS) * SMALLEST_PAGE;
    changes->cause[COUNTER_PEAK_RSS] = allocation_behind(changes, peak);
    changes->cause[COUNTER_MINOR_FAULTS] = allocation_behind(changes, faulted);
    changes->cause[COUNTER_ALLOCATED_BYTES] =
        allocation_behind(changes, change_in(changes, COUNTER_ALLOCATED_BYTES));
    changes->cause[COUNTER_VOLUNTARY_SWITCHES] =
        wait_behind(&comparison->findings, change_in(changes, COUNTER_VOLUNTARY_SWITCHES));
}

void counter_changes_deinit(struct counter_changes *changes)
{
    if (changes->by_bytes)
        findings_deinit(&changes->allocations);
    aggregate_destroy(changes->by_bytes);
}

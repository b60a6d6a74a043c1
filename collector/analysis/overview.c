#include "analysis/overview.h"

#include "analysis/latency.h"
#include "base/each.h"
#include "base/format.h"

#include <math.h>

#define NOTABLE_SECONDS 0.02
#define FEW_SAMPLES 25
#define NOTABLE_SHARE 0.15 /* of the time that threads were not idle or waiting for each other */
#define MOST 0.5
#define CPUS_FILLED 0.7

static void add_ledger(struct overview *overview, const struct run *run, double scale)
{
    double ledger[STATE_COUNT] = {0};
    if (profile_is_recording(overview->profile))
        run_ledger(run, ledger);
    else
        FOR_EACH (struct site, site, run->sites)
            ledger[site->state] += site->weight;
    for (enum state state = 0; state < STATE_COUNT; state++) {
        overview->ledger[state] += ledger[state] * scale;
        overview->total += ledger[state] * scale;
    }
}

static void add_run(struct overview *overview, const struct run *run, enum basis basis)
{
    double share = 1.0 / overview->profile->runs->len, scale = share / basis_divisor(basis, run);
    overview->complete &= run->complete;
    overview->elapsed += run->elapsed * share;
    overview->divisor += basis_divisor(basis, run) * share;
    overview->work += run->work * share;
    overview->cpus += run->cpus * share;
    overview->processes += run->processes->len * share;
    overview->allocations += run->allocations * scale;
    overview->allocated_bytes += run->allocated_bytes * scale;
    add_ledger(overview, run, scale);
    FOR_EACH (struct thread, thread, run->threads) {
        overview->threads += MAX(thread->count, 1) * share;
        overview->running += thread->on_cpu * scale;
    }
    bool counted = profile_is_recording(overview->profile);
    FOR_EACH (struct site, site, run->sites)
        if (site->state == STATE_CPU)
            overview->samples += counted ? fmax(site->samples, 0) : site->samples;
}

void overview_init(struct overview *overview, const struct profile *profile, enum basis basis)
{
    *overview = (struct overview){
        .profile = profile,
        .complete = true,
        .basis = basis,
        .limit = limit_analyse(profile),
        .latencies = latencies_find(profile),
    };
    FOR_EACH (struct run, run, profile->runs)
        add_run(overview, run, basis);
    if (!profile_is_recording(profile) || profile->partial)
        overview->running = NAN;
}

void overview_deinit(struct overview *overview)
{
    limit_analysis_destroy(overview->limit);
    g_ptr_array_unref(overview->latencies);
}

bool overview_fills_its_cpus(const struct overview *overview)
{
    double seconds = overview->running * overview->divisor;
    return overview->threads > overview->cpus &&
           seconds >= CPUS_FILLED * overview->cpus * overview->elapsed;
}

static bool is_notable(const struct overview *overview, enum state state, double share)
{
    const double *ledger = overview->ledger;
    double active = overview->total - ledger[STATE_WAIT] - ledger[STATE_IDLE];
    return ledger[state] >= share * active && ledger[state] * overview->divisor >= NOTABLE_SECONDS;
}

static const char *per_run(const struct overview *overview, enum state state)
{
    return format_duration(overview->ledger[state] * overview->divisor);
}

static void warn_of_recording(const struct overview *overview, GPtrArray *warnings)
{
    const struct run *run = overview->profile->runs->pdata[0];
    bool all_wrapped = true;
    for (enum state state = STATE_ALLOCATOR; state <= STATE_IDLE; state++)
        all_wrapped &= run->wrapped_states >> state & 1;
    if (is_notable(overview, STATE_OTHER, NOTABLE_SHARE))
        warnings_add(warnings, "unexplained", "%s of thread time is unexplained (other): %s.",
                     per_run(overview, STATE_OTHER),
                     all_wrapped
                         ? "waits inside libc (stdio on a pipe), page faults or a hypervisor"
                         : "SHIFTPROF_WRAP left some waits untimed");
    if (is_notable(overview, STATE_RUNQUEUE, NOTABLE_SHARE) && !overview_fills_its_cpus(overview))
        warnings_add(warnings, "busy_machine",
                     "Threads waited %s for a CPU though the run left some unused: the machine was "
                     "busy, or they crowded onto one.",
                     per_run(overview, STATE_RUNQUEUE));
    if (is_notable(overview, STATE_CPU, MOST) && overview->samples < FEW_SAMPLES)
        warnings_add(warnings, "few_samples",
                     "Only %s: too few to tell functions apart. Record longer, or more runs.",
                     format_counted(overview->samples, "CPU sample"));
}

GPtrArray *overview_warnings(const struct overview *overview)
{
    GPtrArray *warnings = warnings_create();
    FOR_EACH (struct warning, warning, overview->profile->warnings)
        warnings_add(warnings, warning->code, "%s", warning->message);
    if (profile_is_recording(overview->profile) && !overview->profile->partial)
        warn_of_recording(overview, warnings);
    return warnings;
}

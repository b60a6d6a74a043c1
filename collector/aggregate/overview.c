#include "aggregate/overview.h"

#include "aggregate/latency.h"
#include "base/each.h"
#include "base/format.h"
#include "base/share.h"

#include <math.h>

#define FEW_SAMPLES 25
/* A state is worth a warning from this share of the time that is not parked, and this long. */
#define WARNING_SHARE 0.15
#define WARNING_SECONDS 0.02

static void add_run(struct overview *overview, const struct run *run, enum basis basis)
{
    double share = 1.0 / overview->profile->runs->len, scale = share / basis_divisor(basis, run);
    overview->complete &= run->complete;
    overview->elapsed += run->elapsed * share;
    overview->divisor += basis_divisor(basis, run) * share;
    overview->work += run->work * share;
    overview->cpus += run->cpus * share;
    overview->processes += run->processes->len * share;
    FOR_EACH_COUNTER (counter)
        overview->counters.values[counter] +=
            run->counters.values[counter] * (counter_adds_up(counter) ? scale : share);
    double ledger[STATE_COUNT];
    run_ledger(run, ledger);
    FOR_EACH_STATE (state) {
        overview->ledger[state] += ledger[state] * scale;
        overview->total += ledger[state] * scale;
    }
    FOR_EACH (struct thread, thread, run->threads) {
        overview->threads += MAX(thread->count, 1) * share;
        overview->running += thread->on_cpu * scale;
    }
    FOR_EACH (struct site, site, run->sites) {
        overview->samples += site->state == STATE_CPU ? fmax(site->samples, 0) : 0;
        overview->parked += site->is_parked ? (site->seconds - site_running(site)) * scale : 0;
    }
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
    unsigned filled = 0;
    FOR_EACH (struct run, run, overview->profile->runs)
        filled += run_fills_its_cpus(run);
    return !overview->profile->partial && 2 * filled > overview->profile->runs->len;
}

static bool is_notable(const struct overview *overview, enum state state, double share)
{
    const double *ledger = overview->ledger;
    double active = overview->total - overview->parked;
    return ledger[state] >= share * active && ledger[state] * overview->divisor >= WARNING_SECONDS;
}

static const char *per_run(const struct overview *overview, enum state state)
{
    return format_duration(overview->ledger[state] * overview->divisor);
}

static const char *why_unexplained(const struct run *run)
{
    if ((run->wrapped_states & STATES_WRAPPED) != STATES_WRAPPED)
        return "SHIFTPROF_WRAP left some waits untimed";
    return run->is_watched ? "a hypervisor took the CPU, or the watcher saw too little of it"
                           : "waits inside libc (stdio on a pipe), or page faults. To see where, "
                             "run it under shiftprof record, which watches for those";
}

static void warn_of_recording(const struct overview *overview, GPtrArray *warnings)
{
    if (is_notable(overview, STATE_OTHER, WARNING_SHARE))
        warnings_add(warnings, WARNING_UNEXPLAINED, "%s of thread time is unexplained (other): %s.",
                     per_run(overview, STATE_OTHER),
                     why_unexplained(overview->profile->runs->pdata[0]));
    if (is_notable(overview, STATE_RUNQUEUE, WARNING_SHARE) && !overview_fills_its_cpus(overview))
        warnings_add(warnings, WARNING_BUSY_MACHINE,
                     "Threads waited %s for a CPU though the run left some unused: the machine was "
                     "busy, or they crowded onto one.",
                     per_run(overview, STATE_RUNQUEUE));
    if (is_notable(overview, STATE_CPU, SHARE_MOST) && overview->samples < FEW_SAMPLES &&
        !value_is_memory(overview->profile->column))
        warnings_add(warnings, WARNING_FEW_SAMPLES,
                     "Only %s: too few to tell functions apart. Record longer, or more runs.",
                     format_counted(overview->samples, "CPU sample"));
}

GPtrArray *overview_warnings(const struct overview *overview)
{
    GPtrArray *warnings = warnings_create();
    warnings_add_all(warnings, overview->profile->warnings);
    if (profile_is_recording(overview->profile) && !overview->profile->partial)
        warn_of_recording(overview, warnings);
    return warnings;
}

#include "analysis/overview.h"

#include "analysis/latency.h"
#include "base/each.h"
#include "base/format.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

#define UNEXPLAINED_SHARE 0.15
#define UNEXPLAINED_SECONDS 0.02
#define FEW_SAMPLES 25
#define BUSY_MACHINE_SHARE 0.15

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
        .limit = {LIMIT_UNKNOWN, NULL, NAN},
        .latencies = latencies_find(profile),
    };
    FOR_EACH (struct run, run, profile->runs)
        add_run(overview, run, basis);
    if (!profile_is_recording(profile) || profile->partial)
        overview->running = NAN;
}

void overview_deinit(struct overview *overview)
{
    g_ptr_array_unref(overview->latencies);
}

void overview_warn(const struct overview *overview, bool with_source, GPtrArray *warnings)
{
    const char *source = with_source ? name_printf("%s: ", overview->profile->source) : "";
    FOR_EACH (struct warning, warning, overview->profile->warnings)
        warnings_add(warnings, warning->code, "%s%s", source, warning->message);
}

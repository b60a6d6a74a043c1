#include "predict/caveats.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "base/share.h"

/* The share of the predicted time from which something unknown could matter. */
static const double MATTERS = 0.1;

/* A wait for a lock this short is mostly the cost of waiting, not another thread's hold. */
static const double BRIEF_WAIT_SECONDS = 20e-6;

static void check_outside(GPtrArray *bounds, const struct result *result)
{
    const struct forecast *forecast = &result->forecast;
    if (result->limit.kind == LIMIT_OUTSIDE || result->limit.kind == LIMIT_UNEXPLAINED ||
        forecast->outside > 2 * MATTERS * forecast->load.elapsed)
        warnings_add(bounds, WARNING_OUTSIDE,
                     "The program waits for something outside it. If that keeps its own pace, as "
                     "a steady load or a deadline does, the saving becomes more waiting.");
}

static void check_crowding(GPtrArray *bounds, const struct usage *usage,
                           const struct forecast *forecast)
{
    double least = MATTERS * forecast->load.elapsed;
    if (forecast->crowded_allocator > least && usage->run->cpus > 1)
        warnings_add(bounds, WARNING_ALLOCATOR,
                     "Several threads use the allocator, and would do so more often. Its locks "
                     "cannot be seen, and contention for them can take all of the gain and more.");
    if (forecast->crowded_storage > least)
        warnings_add(bounds, WARNING_STORAGE,
                     "Several threads wait for storage at once, and the recording does not show "
                     "how much more the device can take.");
}

static void check_brief_waits(GPtrArray *bounds, const struct usage *usage, const struct load *load)
{
    FOR_EACH (struct lock_use, use, usage->locks.all)
        if (use->waited < use->waits * BRIEF_WAIT_SECONDS &&
            load->lock_waited[use->index] > MATTERS * load->elapsed &&
            load->lock_waited[use->index] >= use->waited)
            warnings_add(bounds, WARNING_HAND_OVER,
                         "%s changes hands so often that this costs more than holding it, and "
                         "that cost grows when threads come to it sooner.",
                         use->lock->name);
}

static void check_hidden_holders(GPtrArray *remarks, const struct usage *usage)
{
    FOR_EACH (struct lock_use, use, usage->locks.all)
        if (use->guessed > MATTERS * usage->run->elapsed && use->guessed_weight < SHARE_MOST)
            warnings_add(remarks, WARNING_HOLDERS,
                         "Threads wait for %s, and the recording does not show which part of %s "
                         "holds it. Work under it gains more than this, and other work less.",
                         use->lock->name, tally_top(&use->holders));
}

static void check_wrappers(GPtrArray *bounds, const struct usage *usage)
{
    unsigned needed = 1U << STATE_LOCK | 1U << STATE_WAIT;
    if ((usage->run->wrapped_states & needed) != needed && usage->run->threads->len > 1)
        warnings_add(bounds, WARNING_NOT_WRAPPED,
                     "Locks and waits were not recorded. Record again without SHIFTPROF_WRAP.");
}

static void check_semaphores(GPtrArray *remarks, const struct usage *usage)
{
    FOR_EACH (struct wait, wait, usage->waits.all)
        if (wait->waker == wait->waiter && wait_is_frequent(wait) &&
            wait->seconds > MATTERS * usage->run->elapsed * wait->waiter->alive)
            warnings_add(remarks, WARNING_TURNS,
                         "The %s threads wait for one another in %s. If that guards something, "
                         "work under it gains more than this, and other work less.",
                         wait->waiter->name, wait->function ? wait->function : "unknown code");
}

static void check_recording(GPtrArray *remarks, const struct usage *usage)
{
    const struct run *run = usage->run;
    double cpu = 0, unsampled = 0, runqueue = 0;
    const char *no_samples = name_intern(MARKER_UNSAMPLED);
    FOR_EACH (struct site, site, run->sites) {
        cpu += site_running(site);
        runqueue += site->state == STATE_RUNQUEUE ? site->seconds : 0;
        unsampled += stack_function(site->stack) == no_samples ? site->seconds : 0;
    }
    if (runqueue > 2 * MATTERS * cpu && runqueue > MATTERS * run->elapsed &&
        !run_fills_its_cpus(run))
        warnings_add(remarks, WARNING_BUSY_MACHINE,
                     "Threads waited %s for a CPU while the run left CPUs unused. A recording "
                     "made on a quiet machine predicts better.",
                     format_duration(runqueue));
    if (unsampled > MATTERS * cpu && unsampled > MATTERS * run->elapsed)
        warnings_add(remarks, WARNING_UNSAMPLED,
                     "%s of the CPU time has no samples, and is taken to stay as it is.",
                     format_share(unsampled / cpu));
    if (run->events_from > 0)
        warnings_add(remarks, WARNING_NO_PHASES,
                     "The oldest detail was overwritten, so the run is taken as one phase. If it "
                     "has several, record again with a larger SHIFTPROF_SIZE.");
}

void caveats_add(struct prediction *prediction, const struct usage *usage,
                 const struct result *result)
{
    check_outside(prediction->bounds, result);
    check_crowding(prediction->bounds, usage, &result->forecast);
    check_brief_waits(prediction->bounds, usage, &result->forecast.load);
    check_wrappers(prediction->bounds, usage);
    if (result->doubtful)
        warnings_add(prediction->remarks, WARNING_FOLLOWER,
                     "Nothing waits for thread %s, which is busy to the end. If it only loops "
                     "until it is stopped, the gain is about %s.",
                     result->doubtful->name, format_share(-result->low));
    check_hidden_holders(prediction->remarks, usage);
    check_semaphores(prediction->remarks, usage);
    check_recording(prediction->remarks, usage);
}

void caveats_add_amdahl_only(struct prediction *prediction, const struct profile *profile)
{
    if (profile_is_recording(profile))
        warnings_add(prediction->bounds, WARNING_TOO_SHORT,
                     "The run is too short to show what limits it, so this is plain Amdahl's law.");
    else
        warnings_add(prediction->bounds, WARNING_IMPORTED,
                     "A %s file does not show who waits for whom, so this is plain Amdahl's law. "
                     "For a prediction: shiftprof record",
                     profile->format);
}

#include "model/ledger.h"

#include "base/each.h"
#include "base/format.h"
#include "model/call.h"
#include "model/warning.h"

#include <math.h>

/* With fewer samples, a thread's own say little, and scaling them to its clock would lose the
 * time of like threads that got none. Such threads are taken together. */
enum {
    SAMPLES_TO_STAND_ALONE = 16
};

/* Samples are scaled up to the CPU clock by at most this. A larger gap means lost samples. */
static const double most_scaling_up = 1.25;

/* The few allocator calls that are timed miss most of its sleeps, so their estimate is doubled. */
static const double slow_allocator_margin = 2;

/* Samples err mainly in how they divide time between timed calls and the rest. Where there were no
 * such calls, they take this much of the correction that others do. */
static const double undivided_error = 0.02;

/* The watcher misses the end of every sleep: it wakes on the sleeper's idle CPU, and by the time it
 * looks, a sleeper that has been woken shows as running. This is the most, in seconds. */
static const double unseen_end_of_sleep = 60e-6;

/* CPU seconds by samples. */
struct sampled {
    double cpu, allocator, in_calls;
    double count; /* of those outside timed calls */
};

struct closing {
    struct run *run;
    GHashTable *scales; /* site to the factor for its events; NULL without events */
    GArray *factors;
    double period;
    struct sampled of_short_threads;
    double running_in_short_threads, over_accounted;
};

struct thread_reading *thread_reading_create(struct thread *thread)
{
    struct thread_reading reading = {
        .thread = thread, .sites = g_ptr_array_new(), .blocked = g_ptr_array_new()};
    return g_memdup2(&reading, sizeof reading);
}

void thread_reading_destroy(void *reading)
{
    g_ptr_array_unref(((struct thread_reading *)reading)->sites);
    g_ptr_array_unref(((struct thread_reading *)reading)->blocked);
    g_free(reading);
}

double thread_reading_timed(const struct thread_reading *reading)
{
    double seconds = 0;
    FOR_EACH (struct site, site, reading->sites)
        seconds += state_is_timed(site->state) ? site->seconds : 0;
    return seconds;
}

static void add_samples(struct sampled *sampled, const struct thread_reading *reading)
{
    FOR_EACH (struct site, site, reading->sites) {
        bool is_timed = state_is_timed(site->state);
        *(is_timed                   ? &sampled->in_calls
          : site->state == STATE_CPU ? &sampled->cpu
                                     : &sampled->allocator) += site->on_cpu;
        sampled->count += is_timed ? 0 : site->samples;
    }
}

static double total_of(const struct sampled *sampled)
{
    return sampled->cpu + sampled->allocator + sampled->in_calls;
}

static bool stands_alone(const struct closing *closing, const struct thread_reading *reading,
                         const struct sampled *sampled)
{
    double each = MAX(total_of(sampled), reading->thread->on_cpu) / reading->thread->count;
    return each >= SAMPLES_TO_STAND_ALONE * closing->period;
}

/* The CPU time outside timed calls. `untimed` is the exact wall time outside them. */
static double find_running(const struct closing *closing, const struct thread *thread,
                           const struct sampled *sampled, double untimed)
{
    double most = MIN(thread->on_cpu, untimed), total = total_of(sampled);
    if (total <= 0 || sampled->in_calls <= 0)
        return most;
    double share = 1 - sampled->in_calls / total,
           count = total / fmax(closing->period, LEDGER_USUAL_PERIOD);
    double error = thread->on_cpu * sqrt((share * (1 - share) + 1 / count) / count);
    double estimate = MAX(thread->on_cpu * share, thread->on_cpu - (thread->lifetime - untimed));
    /* A gap that sampling error explains is no evidence of time spent elsewhere. */
    return estimate + 2 * error >= most ? most : estimate;
}

static void scale_site(struct closing *closing, struct site *site, double on_cpu, double weight)
{
    if (closing->scales && site->seconds > 0) {
        double factor = weight / site->seconds;
        g_array_append_val(closing->factors, factor);
        g_hash_table_insert(closing->scales, site, GUINT_TO_POINTER(closing->factors->len));
    }
    site->on_cpu = on_cpu;
    site->seconds = weight;
}

static void add_pathless(struct closing *closing, const struct thread_reading *reading,
                         enum state state, const char *marker, double seconds)
{
    if (seconds < 1e-9)
        return;
    struct site site = {.state = state,
                        .thread = reading->thread,
                        .stack = stack_push_name(NULL, marker, true),
                        .labels = reading->labels,
                        .seconds = seconds,
                        .on_cpu = state == STATE_CPU ? seconds : 0};
    run_add_site(closing->run, &site);
}

/* Calls that mostly run are taken to run throughout if sampling error explains the rest. */
static double running_in_calls(const struct site *site, double period)
{
    double blocked = site->seconds - site->on_cpu;
    bool never_blocks = blocked < site->on_cpu && blocked < 2 * sqrt(site->seconds * period);
    return never_blocks ? site->seconds : site->on_cpu;
}

static double doubt_of(const struct site *site)
{
    return site->on_cpu - (1 - undivided_error) * fmin(site->undivided, site->on_cpu);
}

/* The allocator's time off the CPU is shared as its samples are: waking and sleeping cost CPU. */
static void scale_sampled_sites(struct closing *closing, const struct thread_reading *reading,
                                double scale, double allocator_factor)
{
    double gap = 0, doubt = 0;
    FOR_EACH (struct site, site, reading->sites) {
        gap += state_is_timed(site->state) ? 0 : (scale - 1) * site->on_cpu;
        doubt += state_is_timed(site->state) ? 0 : doubt_of(site);
    }
    FOR_EACH (struct site, site, reading->sites) {
        if (state_is_timed(site->state)) {
            site->on_cpu = running_in_calls(site, fmax(closing->period, LEDGER_USUAL_PERIOD));
        } else if (!site->call) {
            double on_cpu = fabs(gap) < doubt ? site->on_cpu + gap * doubt_of(site) / doubt
                                              : site->on_cpu * scale;
            scale_site(closing, site, on_cpu,
                       on_cpu * (site->state == STATE_ALLOCATOR ? allocator_factor : 1));
        }
    }
}

static bool is_allocation(const struct site *site)
{
    return call_kind_of(site->call) == CALL_KIND_ALLOC;
}

struct sampled_calls {
    double estimated;
    double counted; /* at sites where every call was seen, as those of large blocks are */
};

static void scale_calls(struct site *site, struct sampled_calls sampled, double total)
{
    bool keeps_counted = sampled.estimated > 0 && total > sampled.counted;
    if (keeps_counted && !site->calls_estimated)
        return;
    double factor = keeps_counted ? (total - sampled.counted) / sampled.estimated
                                  : total / (sampled.estimated + sampled.counted);
    site->calls_estimated |= factor != 1;
    site->calls *= factor;
}

/* The allocator's sites are in proportion to the truth, and the thread's totals are exact. */
static void allocations_close(struct run *run, const struct thread_reading *reading)
{
    struct sampled_calls allocations = {0}, frees = {0};
    double bytes = 0;
    FOR_EACH (struct site, site, reading->sites) {
        struct sampled_calls *kind = is_allocation(site) ? &allocations : &frees;
        if (site->state == STATE_ALLOCATOR)
            *(site->calls_estimated ? &kind->estimated : &kind->counted) += site->calls;
        bytes += site->bytes;
    }
    FOR_EACH (struct site, site, reading->sites) {
        if (site->state != STATE_ALLOCATOR || !(site->calls > 0))
            continue;
        if (is_allocation(site))
            scale_calls(site, allocations, reading->allocations);
        else
            scale_calls(site, frees, reading->frees);
        site->allocations = is_allocation(site) ? site->calls : 0;
        site->bytes *= bytes > 0 ? reading->allocated_bytes / bytes : 0;
    }
    bool has_sites = allocations.estimated + allocations.counted > 0;
    if (run->has_bytes_by_site && bytes == 0 && reading->allocated_bytes > 0)
        run_add_site(run, &(struct site){.state = STATE_ALLOCATOR,
                                         .thread = reading->thread,
                                         .stack = stack_push_name(NULL, MARKER_UNSAMPLED, true),
                                         .labels = reading->labels,
                                         .bytes = reading->allocated_bytes,
                                         .allocations = has_sites ? 0 : reading->allocations});
}

/* Returns the time left for the other states. */
static double enter_timed_calls(struct closing *closing, const struct thread_reading *reading)
{
    struct thread *thread = reading->thread;
    double timed = thread_reading_timed(reading);
    FOR_EACH (struct site, site, reading->sites)
        thread->ledger[site->state] += state_is_timed(site->state) ? site->seconds : 0;
    closing->over_accounted += MAX(timed - thread->lifetime, 0);
    thread->lifetime = MAX(thread->lifetime, timed);
    return thread->lifetime - timed;
}

/* Rough: turns also end by preemption, and a timed call may not have slept. */
static double count_untimed_sleeps(const struct thread_reading *reading)
{
    double sleeps = reading->turns;
    FOR_EACH (struct site, site, reading->sites)
        sleeps -= state_is_timed(site->state) ? site_waits(site) : 0;
    return fmax(sleeps, 0);
}

/* Gives the watcher's sites their part of `left`, which is exact, and returns that part. */
static double enter_blocked_time(struct closing *closing, const struct thread_reading *reading,
                                 double left)
{
    double seen = 0, samples = 0;
    FOR_EACH (struct site, site, reading->blocked) {
        seen += site->seconds;
        samples += site->samples;
    }
    if (seen <= 0)
        return 0;
    double error = seen / sqrt(samples);
    double most = fmax(seen * most_scaling_up, seen + 3 * error) +
                  unseen_end_of_sleep * count_untimed_sleeps(reading);
    double blocked = fmin(left - reading->runqueue, most);
    /* Some of the run queue's figure may lie in timed calls, and samples can show that it does. */
    double surely_queued = fmax(reading->runqueue - thread_reading_timed(reading), 0);
    blocked = fmax(0, fmax(blocked, fmin(seen - 2 * error, left - surely_queued)));
    FOR_EACH (struct site, site, reading->blocked) {
        scale_site(closing, site, 0, site->seconds * blocked / seen);
        reading->thread->ledger[site->state] += site->seconds;
    }
    return blocked;
}

static void close_thread(struct closing *closing, const struct thread_reading *reading)
{
    struct thread *thread = reading->thread;
    struct sampled own = {0};
    add_samples(&own, reading);
    bool alone = stands_alone(closing, reading, &own);
    double left = enter_timed_calls(closing, reading);
    double running = find_running(closing, thread, &own, left);
    left -= running;

    const struct sampled *guide = alone ? &own : &closing->of_short_threads;
    double sampled = own.cpu + own.allocator, scale = 1;
    double allocator =
        guide->allocator > 0 ? running * guide->allocator / (guide->cpu + guide->allocator) : 0;
    if (!alone) {
        closing->running_in_short_threads += running;
    } else if (running <= sampled * most_scaling_up) {
        scale = sampled > 0 ? running / sampled : 1;
    } else {
        allocator = own.allocator;
        add_pathless(closing, reading, STATE_CPU, MARKER_UNSAMPLED, running - sampled);
    }

    double *ledger = thread->ledger;
    left -= enter_blocked_time(closing, reading, left);
    ledger[STATE_RUNQUEUE] = MIN(reading->runqueue, left);
    left -= ledger[STATE_RUNQUEUE];
    bool can_place = alone && allocator > 0;
    double asleep = can_place ? MIN(reading->slow_allocator * slow_allocator_margin, left) : 0;
    ledger[STATE_CPU] = running - allocator;
    ledger[STATE_ALLOCATOR] += allocator + asleep;
    ledger[STATE_OTHER] = left - asleep;
    scale_sampled_sites(closing, reading, scale, can_place ? 1 + asleep / allocator : 1);
    allocations_close(closing->run, reading);
    add_pathless(closing, reading, STATE_RUNQUEUE, "[runqueue]", ledger[STATE_RUNQUEUE]);
    add_pathless(closing, reading, STATE_OTHER, MARKER_OTHER, ledger[STATE_OTHER]);
}

static bool is_short(const struct closing *closing, const struct thread_reading *reading)
{
    struct sampled own = {0};
    add_samples(&own, reading);
    return !stands_alone(closing, reading, &own);
}

/* Short threads' samples are right only on average: a gap beyond sampling error is shown. */
static void add_short_threads_gap(struct closing *closing, const GPtrArray *short_readings)
{
    const struct sampled *sampled = &closing->of_short_threads;
    double running = closing->running_in_short_threads,
           gap = running - sampled->cpu - sampled->allocator;
    if (gap <= 0 || (sampled->count > 0 && gap < 3 * sqrt(running * closing->period)))
        return;
    FOR_EACH (struct thread_reading, reading, short_readings) {
        const double *ledger = reading->thread->ledger;
        add_pathless(closing, reading, STATE_CPU, MARKER_UNSAMPLED,
                     gap * (ledger[STATE_CPU] + ledger[STATE_ALLOCATOR]) / running);
    }
}

static double achieved_period(const GPtrArray *readings)
{
    double seconds = 0, count = 0;
    FOR_EACH (struct thread_reading, reading, readings) {
        FOR_EACH (struct site, site, reading->sites) {
            if (!state_is_timed(site->state) && site->samples > 0) {
                seconds += site->on_cpu;
                count += site->samples;
            }
        }
    }
    return seconds > 0 ? seconds / count : NAN;
}

static void scale_events(struct closing *closing)
{
    FOR_EACH_ITEM (struct event, event, closing->run->events) {
        unsigned index = GPOINTER_TO_UINT(g_hash_table_lookup(closing->scales, event->site));
        if (index)
            event->seconds *= g_array_index(closing->factors, double, index - 1);
    }
}

void ledger_close(struct run *run, GPtrArray *readings, GPtrArray *warnings)
{
    g_autoptr(GHashTable) scales = run->events->len ? g_hash_table_new(NULL, NULL) : NULL;
    g_autoptr(GArray) factors = g_array_new(false, false, sizeof(double));
    run->sample_period = achieved_period(readings);
    struct closing closing = {
        .run = run, .scales = scales, .factors = factors, .period = run_sample_period(run)};

    g_autoptr(GPtrArray) short_readings = g_ptr_array_new();
    FOR_EACH (struct thread_reading, reading, readings) {
        if (is_short(&closing, reading)) {
            g_ptr_array_add(short_readings, reading);
            add_samples(&closing.of_short_threads, reading);
        }
    }
    double lifetimes = 0;
    FOR_EACH (struct thread_reading, reading, readings) {
        close_thread(&closing, reading);
        lifetimes += reading->thread->lifetime;
    }
    add_short_threads_gap(&closing, short_readings);
    if (scales)
        scale_events(&closing);
    if (closing.over_accounted > 0.01 * lifetimes)
        warnings_add(warnings, WARNING_OVER_ACCOUNTED,
                     "The timed calls add up to %s more than their threads lived.",
                     format_duration(closing.over_accounted));
}

void ledger_move_site(struct site *site, enum state state)
{
    double *ledger = ((struct thread *)site->thread)->ledger;
    /* A short thread's samples may add up to more than it ran. */
    site->seconds = fmin(site->seconds, ledger[site->state]);
    site->on_cpu = fmin(site->on_cpu, site->seconds);
    ledger[site->state] -= site->seconds;
    ledger[state] += site->seconds;
    site->state = state;
}

void ledger_make_lock_wait(struct site *site, const struct lock *lock)
{
    ledger_move_site(site, STATE_LOCK);
    site->lock = lock;
    site->object = NULL;
    site->peer_thread = NULL;
}

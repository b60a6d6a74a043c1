#include "input/dump/gaps.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "base/tally.h"
#include "model/ledger.h"
#include "model/warning.h"

#include <math.h>

static const char usual_causes[] =
    "it may be static or setuid, or have been started without LD_PRELOAD";

static void warn_of_some(const GArray *endings, bool alive, const char *state, GPtrArray *warnings)
{
    const char *first = NULL;
    unsigned count = 0;
    FOR_EACH_ITEM (struct ending, ending, endings)
        if (ending->header.status == DUMP_RUNNING && !!ending->process->live_dump == alive &&
            (alive || !ending->process->exits_unseen) && count++ == 0)
            first = ending->process->name;
    if (count == 1)
        warnings_add(warnings, WARNING_INCOMPLETE, "%s %s.", first, state);
    else if (count > 1)
        warnings_add(warnings, WARNING_INCOMPLETE,
                     "Each of %u processes, the first of them %s, %s.", count, first, state);
}

void gaps_warn_of_unfinished(const GArray *endings, GPtrArray *warnings)
{
    warn_of_some(endings, true, "is still running: this is its account so far", warnings);
    warn_of_some(endings, false,
                 "was killed, or crashed: its account ends at the last moment it is known to have "
                 "lived, and waits still open may have lasted longer",
                 warnings);
}

bool gaps_warn_of_unrecorded(const GArray *endings, GPtrArray *warnings)
{
    const double least_seconds = 0.05, least_share = 0.5;
    const double cost_of_loading = 0.01; /* before the agent starts, in each image */
    g_autoptr(GHashTable) later_pids = g_hash_table_new(NULL, NULL);
    double recorded_cpu = 0, children_cpu = 0;
    bool all_ended = true, is_any_lost = false;
    const struct ending *first = &g_array_index(endings, struct ending, 0);
    for (unsigned i = endings->len; i-- > 0;) {
        const struct ending *ending = &g_array_index(endings, struct ending, i);
        bool is_last_of_pid = g_hash_table_add(later_pids, GINT_TO_POINTER(ending->header.pid));
        bool is_lost = is_last_of_pid && ending->header.status == DUMP_EXECUTED;
        is_any_lost |= is_lost;
        if (is_lost)
            warnings_add(warnings, WARNING_UNRECORDED, "%s was not recorded: %s.",
                         ending->executed ?: "A program that was executed", usual_causes);
        if (ending->header.pid == first->header.pid)
            children_cpu += (double)ending->header.children_cpu_ns / 1e9;
        else
            recorded_cpu += (double)ending->header.cpu_ns / 1e9 + cost_of_loading;
        all_ended &= ending->header.status != DUMP_RUNNING;
    }
    double missing = children_cpu - recorded_cpu;
    bool is_missing = all_ended && missing > least_seconds && missing > least_share * children_cpu;
    if (is_missing)
        warnings_add(warnings, WARNING_UNRECORDED,
                     "About %s of CPU time was in a child process that was not recorded: %s.",
                     format_duration(missing), usual_causes);
    return is_any_lost || is_missing;
}

/* How much CPU time must be in doubt to be worth a warning: seconds, and a share of it all. */
static const double LEAST_DOUBT = 0.05, LEAST_DOUBT_SHARE = 0.25;

void gaps_warn_of_tick(const struct run *run, const GPtrArray *readings, GPtrArray *warnings)
{
    double in_step = 0;
    FOR_EACH (struct thread_reading, reading, readings)
        in_step += reading->wakes_with_tick ? reading->thread->ledger[STATE_CPU] : 0;
    if (in_step > fmax(LEAST_DOUBT, LEAST_DOUBT_SHARE * run->counters.cpu) &&
        run->sample_period > LEDGER_USUAL_PERIOD / 5)
        warnings_add(warnings, WARNING_IN_STEP,
                     "Threads wake in step with the kernel's tick, so samples keep falling in the "
                     "same parts of their work, and its functions' shares may be far out. Record "
                     "with SHIFTPROF_HZ=1999.");
}

/* Generated code has a warning of its own. */
static void warn_of_truncation(const struct run *run, GPtrArray *warnings)
{
    const char *marker = name_intern(MARKER_TRUNCATED);
    struct tally outermost = {0};
    FOR_EACH (struct site, site, run->sites) {
        const struct stack *stack = site->stack;
        while (site->state == STATE_CPU && stack->depth > 2)
            stack = stack->caller;
        if (stack->depth == 2 && stack->caller->frame->function == marker && stack->frame->module)
            tally_add(&outermost, stack->frame->function, site->on_cpu);
    }
    if (outermost.total > fmax(LEAST_DOUBT, LEAST_DOUBT_SHARE * run->counters.cpu))
        warnings_add(warnings, WARNING_TRUNCATED,
                     "%s of the CPU time lacks its outer callers, most of it those of %s: the code "
                     "has no unwind data, or the stack is thousands of calls deep. Totals with "
                     "callees are too low.",
                     format_share(fmin(1, outermost.total / run->counters.cpu)),
                     tally_top(&outermost));
    tally_deinit(&outermost);
}

void gaps_warn_of_lost_detail(const struct run *run, GPtrArray *warnings)
{
    warn_of_truncation(run, warnings);
    const double least_seconds = 0.05, least_share = 0.1;
    const char *marker = name_intern(MARKER_UNSAMPLED);
    double unsampled = 0, in_cpu_state = 0;
    FOR_EACH (struct site, site, run->sites) {
        in_cpu_state += site->state == STATE_CPU ? site->seconds : 0;
        unsampled += site->stack->frame->function == marker ? site->seconds : 0;
    }
    if (unsampled > least_seconds && unsampled > least_share * in_cpu_state &&
        g_strcmp0(run_fact(run, "hz"), "0") != 0)
        warnings_add(warnings, WARNING_UNSAMPLED,
                     "%s of the CPU time has no samples, and is shown as [unsampled]. It ran "
                     "between the kernel's ticks, as short or timer-driven bursts can, or in "
                     "threads that were started or blocked signals without libc.",
                     format_share(fmin(1, unsampled / run->counters.cpu)));

    if (run->events_from >= run->elapsed && run->events_from > 0)
        warnings_add(
            warnings, WARNING_WRAPPED,
            "Totals cover the whole run, but the size limits left no room for a timeline.");
    else if (run->events_from > 0)
        warnings_add(warnings, WARNING_WRAPPED,
                     "Totals cover the whole run; the timeline only its last %s of %s. A larger "
                     "SHIFTPROF_SIZE keeps more.",
                     format_duration(run->elapsed - run->events_from),
                     format_duration(run->elapsed));
}

#include "classify/unnamed.h"

#include "base/each.h"
#include "base/tally.h"
#include "classify/activity.h"
#include "symbols/runtime.h"

#include <string.h>

/* Names are worth a warning from this share of all work, and this much of it in a run. */
static const double WARNING_SHARE = 0.25, WARNING_SECONDS = 0.05;

/* Each process to the engine in it. A path that is cut short does not show that. */
static GHashTable *find_engines(const struct run *run)
{
    GHashTable *engines = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct site, site, run->sites)
        for (const struct stack *at = site->stack; at && site->thread; at = at->caller) {
            const struct engine *engine = runtime_engine(at->frame->module);
            if (engine)
                g_hash_table_insert(engines, (void *)site->thread->process, (void *)engine);
            if (engine || !g_hash_table_add(seen, (void *)at))
                break;
        }
    return engines;
}

/* Whether the engine ran a script here without naming it, or lost the callers of its library. */
static bool hides_script(const struct engine *engine, const struct stack *stack)
{
    const struct frame *own = stack_own_part(stack)->frame;
    for (; stack; stack = stack->caller) {
        if (!stack->frame->runtime && engine_runs_script_in(engine, stack->frame->function))
            return true;
        if (!stack->caller)
            return own->runtime && !own->module && own->kind == FRAME_FUNCTION &&
                   stack->frame->kind == FRAME_MARKER;
    }
    return false;
}

static bool is_known_missing(const struct profile *profile, const char *module)
{
    FOR_EACH (struct warning, warning, profile->warnings)
        if (warning->code == WARNING_SYMBOLS && strstr(warning->message, module))
            return true;
    return false;
}

static void warn_of_module(struct profile *profile, const char *module)
{
    if (is_known_missing(profile, module))
        return;
    if (module_is_systems(module))
        warnings_add(profile->warnings, WARNING_NO_SYMBOLS,
                     "%s is stripped. For names, install its package's -dbgsym or -debuginfo, or "
                     "set DEBUGINFOD_URLS to a server that has it.",
                     module);
    else
        warnings_add(profile->warnings, WARNING_NO_SYMBOLS,
                     "%s is stripped. For names, keep its symbols (no strip or -s), or give its "
                     "debug file by SHIFTPROF_DEBUG_DIRS or DEBUGINFOD_URLS.",
                     module_short_name(module));
}

void unnamed_warn(struct profile *profile)
{
    if (!profile_is_recording(profile))
        return;
    struct tally modules = {0}, scripts = {0};
    double total = 0;
    FOR_EACH (struct run, run, profile->runs) {
        g_autoptr(GHashTable) engines = find_engines(run);
        FOR_EACH (struct site, site, run->sites) {
            const struct engine *engine =
                site->thread ? g_hash_table_lookup(engines, site->thread->process) : NULL;
            const struct stack *own = stack_own_part(site->stack);
            double seconds = site_working(site);
            total += seconds;
            if (engine && own && hides_script(engine, site->stack))
                tally_add(&scripts, engine->advice, seconds);
            else if (own && own->frame->kind == FRAME_UNNAMED && !own->frame->runtime)
                tally_add(&modules, own->frame->module, seconds);
        }
    }
    double least = MAX(WARNING_SHARE * total, WARNING_SECONDS * profile->runs->len);
    const char *advice = tally_top(&scripts), *module = tally_top(&modules);
    if (advice && tally_share(&scripts, advice) * scripts.total >= least)
        warnings_add(profile->warnings, WARNING_UNNAMED,
                     "Much of the work cannot be traced to your own functions. %s", advice);
    if (module && tally_share(&modules, module) * modules.total >= least)
        warn_of_module(profile, module);
    tally_deinit(&modules);
    tally_deinit(&scripts);
}

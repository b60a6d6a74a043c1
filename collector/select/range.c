#include "select/range.h"

#include "base/each.h"
#include "model/window.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    double seconds;
} units[] = {
    {"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6}, {"ms", 1e-3}, {"s", 1},
    {"min", 60},  {"m", 60},    {"h", 3600},  {"d", 86400},
};

/* Takes the unit at `*text`. NAN if there is none. */
static double take_unit(const char **text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_has_prefix(*text, units[i].name)) {
            *text += strlen(units[i].name);
            return units[i].seconds;
        }
    return NAN;
}

bool range_parse_duration(const char *text, double *seconds)
{
    *seconds = 0;
    const char *at = text;
    do {
        char *end;
        double number = g_ascii_strtod(at, &end);
        if (end == at || end != at + strspn(at, "0123456789."))
            return false;
        bool is_bare = at == text && !*end;
        at = end;
        *seconds += number * (is_bare ? 1 : take_unit(&at));
    } while (*at && isfinite(*seconds));
    return isfinite(*seconds);
}

static bool parse_date(const char *text, double *unix_time)
{
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    g_autofree char *with_seconds = g_strconcat(text, ":00", NULL);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, local)
                                    ?: g_date_time_new_from_iso8601(with_seconds, local);
    if (date)
        *unix_time = (double)g_date_time_to_unix(date) + g_date_time_get_microsecond(date) / 1e6;
    return date;
}

static bool parse_moment(struct moment *moment, const char *text, enum moment_origin if_empty)
{
    *moment = (struct moment){if_empty, 0};
    if (!*text)
        return true;
    bool before_end = *text == '-';
    moment->origin = before_end ? MOMENT_FROM_END : MOMENT_FROM_START;
    if (range_parse_duration(text + before_end, &moment->seconds)) {
        moment->seconds *= before_end ? -1 : 1;
        return true;
    }
    moment->origin = MOMENT_UNIX;
    return parse_date(text, &moment->seconds);
}

bool range_parse(struct range *range, const char *text, GError **error)
{
    range->text = text;
    const char *dots = strstr(text, "..");
    g_autofree char *from = dots ? g_strndup(text, dots - text) : NULL;
    if (!dots || !parse_moment(&range->from, from, MOMENT_FROM_START) ||
        !parse_moment(&range->to, dots + 2, MOMENT_FROM_END))
        return fail(error,
                    "'%s' is not a range. Write FROM..TO, such as 2s..5s, -10m.. for the "
                    "last ten minutes, or 2030-01-31T14:00..2030-01-31T14:10.",
                    text);
    if (range->from.origin == range->to.origin && range->from.seconds >= range->to.seconds)
        return fail(error, "the range %s is empty. Put the earlier time first.", text);
    return true;
}

static double moment_in(const struct run *run, struct moment moment)
{
    if (moment.origin == MOMENT_UNIX)
        return moment.seconds - run->started;
    return moment.seconds + (moment.origin == MOMENT_FROM_END ? run->elapsed : 0);
}

struct span {
    double from, to;
};

/* The part of the range for which the run has every event. Empty unless from < to. */
static struct span detailed_span(const struct range *range, const struct run *run)
{
    double from = moment_in(run, range->from), to = moment_in(run, range->to);
    if (isnan(from) || isnan(to) || isnan(run->elapsed))
        return (struct span){0, 0};
    return (struct span){MAX(from, run->events_from), MIN(to, run->elapsed)};
}

static bool fail_outside(const struct range *range, const struct profile *profile, GError **error)
{
    const struct run *run = profile->runs->pdata[profile->runs->len - 1];
    if (isnan(run->elapsed) || (!profile_is_recording(profile) && !run->events->len))
        return fail(error,
                    "%s: this %s file does not say when its time was spent, so it has no "
                    "ranges.",
                    profile->source, profile->format);
    if (isnan(moment_in(run, range->from) + moment_in(run, range->to)))
        return fail(error, "%s has no dates. Give the range as times from its start or end.",
                    profile->source);
    if (run->events_from > 0)
        return fail(error,
                    "%s has no detail for %s: only %.6gs..%.6gs is left. Record with a "
                    "larger SHIFTPROF_SIZE to keep more.",
                    profile->source, range->text, run->events_from, run->elapsed);
    return fail(error, "%s has nothing in the range %s: it lasts %.6g s.", profile->source,
                range->text, run->elapsed);
}

static void warn_if_cut(const struct range *range, struct profile *profile, const struct run *run)
{
    struct span span = detailed_span(range, run);
    double from = moment_in(run, range->from), to = moment_in(run, range->to);
    if (run->events_from > MAX(from, 0))
        warnings_add(profile->warnings, WARNING_RANGE,
                     "%s has only %.6gs..%.6gs of the range %s: older detail was overwritten. "
                     "Record with a larger SHIFTPROF_SIZE to keep more.",
                     profile->source, span.from, span.to, range->text);
    else if (from < span.from || to > span.to)
        warnings_add(profile->warnings, WARNING_RANGE,
                     "The range %s reaches outside %s, and was cut "
                     "to fit.",
                     range->text, profile->source);
}

static void narrow_run(struct profile *profile, struct run *run, struct span span)
{
    if (run->ops->len || !isnan(run->work))
        warnings_add(profile->warnings, WARNING_RANGE,
                     "Ops and work are counted for whole runs, so a range shows neither.");
    g_ptr_array_set_size(run->ops, 0);
    run->work = NAN;
    run_keep_window(run, span.from, span.to);
}

static bool reaches(const struct range *range, const struct profile *profile, const struct run *run)
{
    struct span span = detailed_span(range, run);
    return span.from < span.to && (profile_is_recording(profile) || run->events->len);
}

bool range_apply(const struct range *range, struct profile *profile, GError **error)
{
    unsigned all = profile->runs->len, missed = 0;
    FOR_EACH (struct run, run, profile->runs)
        missed += !reaches(range, profile, run);
    if (missed == all)
        return fail_outside(range, profile, error);
    if (missed)
        warnings_add(profile->warnings, WARNING_RANGE,
                     "%u of the %u runs in %s have no detail in the "
                     "range %s, and are left out.",
                     missed, all, profile->source, range->text);

    for (unsigned i = all; i-- > 0;) {
        struct run *run = profile->runs->pdata[i];
        if (reaches(range, profile, run)) {
            warn_if_cut(range, profile, run);
            narrow_run(profile, run, detailed_span(range, run));
        } else {
            g_ptr_array_remove_index(profile->runs, i);
        }
    }
    profile->ranged = true;
    return true;
}

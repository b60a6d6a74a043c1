/* A span of time, FROM..TO, and the narrowing of a profile's runs to it.
 *
 * Each end is empty (the run's own), a time from its start ("90", "1.5s", "1h30m"), a time before
 * its end ("-10m"), or a date and time in ISO 8601. */
#pragma once

#include "base/error.h"
#include "model/profile.h"

enum moment_origin {
    MOMENT_FROM_START,
    MOMENT_FROM_END,
    MOMENT_UNIX,
};

struct moment {
    enum moment_origin origin;
    double seconds; /* after the origin */
};

struct range {
    const char *text;
    struct moment from, to;
};

/* "250ms", "10m", "1h30m", or a number of seconds. */
bool range_parse_duration(const char *text, double *seconds);

/* `text` must outlive the range. */
bool range_parse(struct range *range, const char *text, GError **error);

/* The profile must have been loaded with its events. Runs that have no detail in the range are
 * dropped, and those that have only part of it are cut shorter, each with a warning. Ops, work and
 * allocation totals carry no times, so they are cleared. Fails if no run is left. */
bool range_apply(const struct range *range, struct profile *profile, GError **error);

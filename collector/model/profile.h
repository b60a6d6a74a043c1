/* What an INPUT holds: repetitions of one program. Every input format fills this, and every
 * analysis and view reads it. */
#pragma once

#include "base/error.h"
#include "model/run.h"
#include "model/warning.h"

struct profile {
    const char *source; /* the path, as the user gave it */
    const char *format; /* "shiftprof", "pprof", "folded" or "perf script" */
    enum value column;  /* the value that is a site's weight */
    const char *unit;   /* of weights */
    GPtrArray *runs;    /* struct run, oldest first; never empty once loaded */
    GPtrArray *warnings;

    bool partial; /* a filter dropped sites, so it no longer shows how busy anything was */
    bool ranged;  /* narrowed to a span, so `elapsed` is a choice and not an outcome */
    const char *grouped_by; /* what frames now stand for ("module"...); NULL for functions */
};

typedef struct profile Profile;

/* An empty profile in shiftprof's own format. */
struct profile *profile_create(const char *source);
void profile_destroy(struct profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_destroy)

/* Whether the agent made it, so that it accounts for all of its threads' time. */
bool profile_is_recording(const struct profile *profile);
bool profile_is_in_seconds(const struct profile *profile);

/* False if its format cannot say what threads were doing, so that its sites' `cpu` is a filler. */
bool profile_gives_states(const struct profile *profile);

/* What its frames stand for: "function", unless it was grouped. */
const char *profile_frame_kind(const struct profile *profile);

bool profile_has_column(const struct profile *profile, enum value column);
void profile_set_column(struct profile *profile, enum value column);

/* Makes one of a recording's values the weight, by its name for --column. */
bool profile_choose_column(struct profile *profile, const char *name, GError **error);

double profile_weight(const struct profile *profile, const struct site *site);
const struct run *profile_newest_run(const struct profile *profile);

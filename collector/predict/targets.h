/* The functions whose speed a prediction may change. */
#pragma once

#include "base/error.h"
#include "model/profile.h"

enum {
    MAX_TARGETS = 64
};

/* A bit for each of the targets. */
typedef uint64_t target_set;

struct targets {
    const char *functions[MAX_TARGETS];
    unsigned count;
    bool with_peer_waits; /* a faster function also waits less for sockets and pipes */
};

target_set targets_on_path(const struct targets *targets, const struct stack *stack);

/* The targets that would shorten this site: those on its path. Waits for locks, CPUs and other
 * threads have none, since they follow from the rest. */
target_set targets_of(const struct targets *targets, const struct site *site);

/* What is left of a site's time if each target's is cut by its share in `cuts`. */
double targets_time_left(target_set set, const double *cuts);

/* The function of the profile that a user means by `text`: its full name, or a name without its
 * namespaces if only one function has that. */
const char *targets_resolve(const struct profile *profile, const char *text, GError **error);

/* The functions that do the most work themselves, and most of the work under them. */
struct targets targets_worth_ranking(const struct profile *profile);

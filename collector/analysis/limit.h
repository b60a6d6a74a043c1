/* What holds a run back: the resource that its work queues for. */
#pragma once

#include "model/profile.h"

enum limit_kind {
    LIMIT_UNKNOWN, /* the input has no ledger, or the run was too short to tell */
    LIMIT_LOCK,
    LIMIT_THREAD,
    LIMIT_CPUS,
    LIMIT_OUTSIDE,
};

struct limit {
    enum limit_kind kind;
    const char *name;
    double busy; /* the share of the run for which it was in use; NAN for LIMIT_OUTSIDE */
};

struct limit limit_find(const struct profile *profile);

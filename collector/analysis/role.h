/* A role is the threads that do one job, recognised from one run and one build to the next. */
#pragma once

#include "analysis/basis.h"

struct role {
    const char *start;   /* the outermost function that is not the runtime's */
    const char *thread;  /* their name without its number, if they were given one */
    const char *process; /* NULL in a run's first program, whose name may differ between sides */
    bool is_main;
    double lifetime[SIDE_COUNT];
    double work[SIDE_COUNT]; /* the part of `lifetime` that was not passive */
};

/* A thread's role, with no time yet. `path` is one on which it spent much time, or NULL. */
struct role role_of_thread(const struct run *run, const struct thread *thread,
                           const struct stack *path);

/* "indexer", or "worker in postgres". */
const char *role_name(const struct role *role);

/* For a GHashTable of roles. */
guint role_hash(const void *key);
gboolean role_equal(const void *left, const void *right);

/* What would happen if some functions took less time, from one recording. docs/predict.md has the
 * method. A change is the new time over the old, minus one, for the same work. */
#pragma once

#include "bottleneck/limit.h"
#include "predict/targets.h"

struct speedup {
    const char *function;
    double cut; /* the share of its time that goes, callees included: 0 to 1 */
};

/* A wait that would grow. */
struct reappearance {
    enum state state;
    const char *function; /* where the pool has been seen to wait for this, or NULL */
    const char *pool;
    struct limit awaited; /* only its kind, name and count */
    double seconds;       /* thread-seconds a run */
};

struct prediction {
    GArray *speedups;
    double change, low, high;
    double amdahl;    /* what a CPU profile alone promises */
    double cpu_share; /* of the functions, callees included */
    double elapsed;   /* seconds a run as recorded; NAN for an imported profile */
    double saved;     /* thread-seconds a run */
    struct limit limit_before, limit_after;
    const char *command; /* that was recorded, or NULL */
    bool is_of_server;
    GArray *reappears; /* struct reappearance, largest first */

    /* Why `change` is only the most that could be gained, as struct warning. Empty if it is an
     * estimate. */
    GPtrArray *bounds;
    GPtrArray *remarks; /* struct warning: what else a reader should know */
};

typedef struct prediction Prediction;

/* At most MAX_TARGETS speedups. The profile should have its events, and must not be partial. */
struct prediction *prediction_create(const struct profile *profile, const struct speedup *speedups,
                                     unsigned count);
void prediction_destroy(struct prediction *prediction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prediction, prediction_destroy)

struct ranked_function {
    struct prediction *halved, *removed;
};

struct ranking {
    struct limit_analysis *limit;
    GArray *functions;                  /* struct ranked_function, the most to gain first */
    const struct prediction *overrated; /* the removal that a CPU profile overrates most, or NULL */
    GPtrArray *bounds;                  /* those of all the predictions */
};

typedef struct ranking Ranking;

/* Tries each of the functions that do the most work. `profile` must outlive the result. */
struct ranking *ranking_create(const struct profile *profile);
void ranking_destroy(struct ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_destroy)

/* The function of a prediction that has one. */
const char *prediction_function(const struct prediction *prediction);

/* The result of `diff` and `ab`, in the order of its argument. */
#pragma once

#include "aggregate/allocator_use.h"
#include "aggregate/latency.h"
#include "aggregate/overview.h"
#include "compare/counter_changes.h"
#include "compare/explanation.h"
#include "compare/findings.h"
#include "compare/moves.h"
#include "model/experiment.h"
#include "stats/outcome.h"

struct comparison_options {
    struct outcome_rules outcome;
    bool per_second;
    bool relative; /* compare shares of each side's whole */
};

/* One op on both sides. */
struct op_change {
    const char *op;
    const struct latency *latency[SIDE_COUNT]; /* NULL where a side lacks it */
    struct outcome outcomes[STATISTIC_COUNT];
};

/* A count that shows the sides to have done different work. */
struct work_done {
    const char *what; /* "pwrite calls" */
    double count[SIDE_COUNT];
};

struct comparison {
    const struct experiment *experiment; /* or NULL */
    enum basis basis;
    bool paired;      /* the profiles' runs were interleaved */
    const char *unit; /* of weights */

    struct outcome outcome;
    bool is_void;           /* a warning says that the outcome does not measure the program */
    bool suits_duet;        /* it is inconclusive, and a duet could judge these commands */
    struct outcome control; /* A against A; its change is NAN if there were no such runs */
    double agent_cost[SIDE_COUNT]; /* profiled over bare time, less one; NAN if unmeasured */

    struct overview sides[SIDE_COUNT];
    struct aggregate *aggregate; /* every call path on both sides, in B's names */
    struct aliases aliases;
    GPtrArray *moves; /* struct move */
    struct findings findings;
    struct counter_changes counters;
    struct work_done work_done;
    struct explanation explanation;
    struct allocator_use allocator[SIDE_COUNT];
    double agent_time[SIDE_COUNT]; /* the part of `cpu` that was sampled in the agent */
    GPtrArray *ops;                /* struct op_change */
    GPtrArray *warnings;
};

typedef struct comparison Comparison;

/* The profiles explain the outcome, which comes from `experiment` if there is one, and else from
 * them. They must be in the same unit, and all three must outlive the comparison. */
struct comparison *comparison_create(const struct profile *a, const struct profile *b,
                                     const struct experiment *experiment,
                                     const struct comparison_options *options);
void comparison_destroy(struct comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_destroy)

/* Whether a function was renamed, inlined or rebuilt, so that its own figures do not compare. */
bool comparison_has_move(const struct comparison *comparison, const char *function);

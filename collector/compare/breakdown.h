/* Self and total weight by function, by caller and callee, and by source line, for one profile or
 * for two side by side. Recursion never counts a second twice in one row. */
#pragma once

#include "base/pattern.h"
#include "compare/comparison.h"

enum extent {
    EXTENT_SELF,  /* as the innermost frame */
    EXTENT_TOTAL, /* anywhere in the path */
    EXTENT_COUNT
};

/* Marks follow from the findings of `diff`, so the two cannot disagree. */
enum noise_mark {
    MARK_NONE, /* one profile, no sample counts, or a change that `diff` does not count */
    MARK_NOISE,
    MARK_BEYOND_NOISE,
};

/* A row's self or total weight. */
struct sum {
    double value[SIDE_COUNT]; /* the mean over runs, on the basis */
    double share[SIDE_COUNT]; /* of the side's whole */
    double change;            /* B less A: of shares if the breakdown is relative */
    enum noise_mark mark;
    enum state state;   /* in which most of it was */
    double state_share; /* how much of it that is */
};

enum row_kind {
    ROW_FUNCTION,
    ROW_CALLER,
    ROW_CALLEE,
    ROW_LINE,
    ROW_KIND_COUNT
};

struct row_key {
    enum row_kind kind;
    unsigned line;
    const char *function;
    const char *other;    /* the caller, the callee, or the line's file */
    const char *build_id; /* a line's number means something only within one build */
};

struct row {
    struct row_key key;
    struct sum sums[EXTENT_COUNT];

    /* A function's rows of each other kind, or NULL. Callers and callees are in the order of their
     * totals, and lines in the order of their builds, files and numbers. */
    GPtrArray *parts[ROW_KIND_COUNT];
};

enum breakdown_detail {
    DETAIL_NONE,
    DETAIL_CALLS,
    DETAIL_LINES,
};

struct breakdown_options {
    enum breakdown_detail detail;
    struct pattern *functions; /* NULL for all */
    enum extent order;
    bool relative;
};

struct breakdown {
    const struct profile *profiles[SIDE_COUNT]; /* B may be NULL */
    struct breakdown_options options;
    enum basis basis;
    double whole[SIDE_COUNT]; /* what shares are of: the sizes of all the weights */
    double parked_share;      /* of the wholes */
    bool is_tested;           /* its changes are marked */
    bool has_calls;           /* without, total is the same as self */
    GPtrArray *functions;     /* struct row: the largest, or the largest changes, first */
    GHashTable *rows;         /* owns them all */
};

typedef struct breakdown Breakdown;

/* The profiles must outlive it. */
struct breakdown *breakdown_create(const struct profile *a, const struct profile *b,
                                   const struct breakdown_options *options);
void breakdown_destroy(struct breakdown *breakdown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Breakdown, breakdown_destroy)

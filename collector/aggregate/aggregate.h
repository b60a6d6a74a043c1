/* The sites of one or two profiles, merged by name into entries: across threads, runs, addresses
 * and builds. Amounts are means over a side's runs, on the basis. */
#pragma once

#include "model/profile.h"
#include "stats/basis.h"

struct amount {
    double weight, on_cpu;
    double parked, sampled; /* the parts of `weight` that were parked, and that rest on samples */
    double calls;           /* NAN where none were counted */
    double samples;         /* in all the runs together; NAN if the weight has no such count */
    /* The part of `weight`, and of `samples`, that is of sites with `is_sampled`. */
    double unwrapped, unwrapped_samples;
    bool calls_estimated, still_waiting;
};

struct pool_total {
    struct pool_id id;
    const char *name;
    double lifetime[SIDE_COUNT];
    double active[SIDE_COUNT]; /* the part of `lifetime` that was not passive */
};

/* A passive wait that also ran, as a send() does, makes two entries, since running is work. */
struct entry {
    const struct stack *stack, *peer_stack; /* their frames have no file, line or address */
    const char *call, *file, *lock, *object, *reason;
    struct pool_total *pool;
    enum state state;
    enum activity activity;
    bool passive, in_op;

    const char *function; /* stack_function() */
    bool lock_has_variable;
    bool is_running_part;
    struct entry *running_part; /* or NULL */
    struct amount amount[SIDE_COUNT];
    unsigned last_term; /* see aggregate_series() */
};

/* Gives the name under which a side's function is merged, or NULL to leave its frames out. */
struct renaming {
    const char *(*name_of)(const struct frame *frame, enum side side, const void *data);
    const void *data;
};

struct aggregate {
    const struct profile *profiles[SIDE_COUNT]; /* B may be NULL */
    enum basis basis;
    bool relative; /* B's weights are scaled to add up to A's */
    struct renaming renaming;

    unsigned runs[SIDE_COUNT];
    GPtrArray *entries, *pools;
    double total[SIDE_COUNT];
    double active[SIDE_COUNT], working[SIDE_COUNT]; /* not passive; and of that, work */
    double elapsed[SIDE_COUNT];                     /* on the basis, like the weights */
    double divisor[SIDE_COUNT];                     /* the mean of what weights were divided by */
    struct aggregate_index *index;
};

typedef struct aggregate Aggregate;

/* `request` has the first four fields. The profiles must outlive the result. */
struct aggregate *aggregate_create(const struct aggregate *request);
void aggregate_destroy(struct aggregate *aggregate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Aggregate, aggregate_destroy)

enum value aggregate_column(const struct aggregate *aggregate, enum side side);

/* An aggregate of one side and one run, from a GArray of struct site. */
struct aggregate *aggregate_of_sites(const GArray *sites);

/* The entries that a site of a side's profile went to, and the share of it that went to each. */
struct site_part {
    const struct entry *entry; /* may be NULL where the share is 0 */
    double share;
};
void aggregate_find_site(const struct aggregate *aggregate, enum side side, const struct site *site,
                         struct site_part parts[2]);

/* A new series (stats/series.h): the weight of these entries in each of a side's runs. */
GArray *aggregate_series(const struct aggregate *aggregate, const GPtrArray *entries,
                         enum side side);

struct amount entries_amount(const GPtrArray *entries, enum side side);

/* B's weight less A's. */
double entry_change(const struct entry *entry);
double entries_change(const GPtrArray *entries);

/* Whether it is time in the agent's own code, which is no part of the program. */
bool entry_is_agent(const struct entry *entry);

/* Whether most of the weight of both sides was parked. */
bool amounts_are_parked(const struct amount amounts[SIDE_COUNT]);
bool entries_are_parked(const GPtrArray *entries);

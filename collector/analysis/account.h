/* The sites of one or two profiles, merged by name: across threads, runs, addresses and builds.
 * Weights and calls are means over a side's runs, on the account's basis. */
#pragma once

#include "analysis/basis.h"
#include "analysis/overview.h"
#include "analysis/role.h"

/* Where time went. Paths are of frames that have only `function` and `runtime`. */
struct place {
    enum state state;
    const char *function;
    const struct stack *stack;
    const char *call, *file, *lock, *object;
    const struct stack *peer_stack;
};

struct amount {
    double weight, on_cpu;
    double holding_up; /* the part of `weight` in which work was kept waiting */
    double calls;      /* NAN where none were counted */
    double samples;    /* in all the runs together; NAN if the input lacks them */
    bool calls_estimated, still_waiting;
};

struct entry {
    struct place place;
    const struct role *role;
    bool lock_has_variable;
    bool passive; /* waiting for a thread, a peer, a timer or no one knows what, as if parked */
    bool in_op;
    struct amount amount[SIDE_COUNT];
    unsigned last_share; /* see account_series() */
};

struct account {
    enum basis basis;
    unsigned runs[SIDE_COUNT];
    GPtrArray *entries, *roles;
    double work[SIDE_COUNT];    /* all the weight that is not passive */
    double elapsed[SIDE_COUNT]; /* on the basis, like the weights */
    double divisor[SIDE_COUNT]; /* the mean of what the basis divides by */
    struct account_index *index;
};

typedef struct account Account;

/* How a side's paths are rewritten on the way in. NULL keeps every function's name. */
struct renaming {
    const char *(*name_of)(const struct frame *frame, enum side side, const void *data);
    const void *data;
};

/* `b` may be NULL, or else has the same basis as `a`. A frame that `renaming` names NULL is left
 * out of its path. */
struct account *account_create(const struct overview *a, const struct overview *b,
                               const struct renaming *renaming);

/* An account of one side and one run, whose sites are added by the caller. */
struct account *account_create_empty(void);
void account_add_site(struct account *account, const struct site *site);

void account_destroy(struct account *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Account, account_destroy)

/* A new series (analysis/series.h): the weight of these entries in each of a side's runs. */
GArray *account_series(const struct account *account, const GPtrArray *entries, enum side side);

struct amount entries_amount(const GPtrArray *entries, enum side side);

/* Whether it is CPU time in the agent's own code, which is no part of the program. */
bool entry_is_agent(const struct entry *entry);

/* B's weight less A's. */
double entry_change(const struct entry *entry);
double entries_change(const GPtrArray *entries);

/* Whether it is a wait of threads with nothing to do: outside ops, and holding little work up. */
bool entry_is_parked(const struct entry *entry);

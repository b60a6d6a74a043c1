/* What shrank and what grew beyond noise. No entry is part of two findings. */
#pragma once

#include "aggregate/hotspot.h"

enum finding_scope {
    FINDING_OWN,     /* the function's own time */
    FINDING_CALLEES, /* the function and its callees, none of which explains the change alone */
    FINDING_COMMON,  /* CPU time in general, all changed by about the common factor */
};

/* Why a change in waiting counts. */
enum finding_reason {
    REASON_WORK,          /* it is not passive waiting */
    REASON_IN_OP,         /* it lay inside an op */
    REASON_REPLACED_WORK, /* it moved against the work of the same threads */
    REASON_HELD_UP,       /* no change in work accounts for the run's length, and this does */
};

struct finding {
    struct hotspot hotspot;
    enum finding_scope scope;
    enum finding_reason reason;
    double syncs_elsewhere; /* in `fsync`: the same call's count elsewhere on the lighter side */
    double low, high;       /* around hotspot.change, for all the sites at once; NAN if untested */
};

struct findings {
    GPtrArray *shrank, *grew; /* struct finding, largest first */
    GPtrArray *slack;         /* struct finding: changes in waiting that do not count */
    double saved, added;      /* the sums of `shrank` and `grew`, both positive */
    const char *shrank_under, *grew_under; /* the deepest function that holds most of each */
    double reappeared_share;               /* NAN if nothing shrank */
    double common_factor;                  /* NAN if no CPU site has enough samples on both sides */
    unsigned sites_tested;
    double reach;   /* the change that would have been found in the heaviest CPU hotspot; or NAN */
    bool tested;    /* false if an input has no sample counts: the largest changes are listed */
    bool seen_once; /* a side has only one run, so noise was judged by fixed floors */
    GHashTable *by_entry;  /* the member of `shrank` or `grew` that a `struct entry` is part of */
    GHashTable *set_aside; /* the entries of `slack` */
    bool counts_runqueue;
};

struct findings_rules {
    bool paired;
    bool counts_runqueue;   /* the program's own threads compete for the CPUs */
    double interference;    /* otherwise, B's time in the run queue less A's: the machine's doing */
    const GPtrArray *moves; /* struct move */
};

/* `account` must outlive them. */
void findings_init(struct findings *findings, const struct aggregate *aggregate,
                   const struct findings_rules *rules);
void findings_deinit(struct findings *findings);

static inline bool findings_any(const struct findings *findings)
{
    return findings->shrank->len + findings->grew->len > 0;
}

/* What the findings say of an entry. The flame graph's colours and `top`'s marks come from this. */
enum standing {
    STANDING_STEADY, /* within noise */
    STANDING_SHRANK,
    STANDING_GREW,
    STANDING_NOT_COUNTED, /* slack, the agent's time, or a wait for CPUs that other programs had */
    STANDING_COUNT
};

enum standing findings_standing(const struct findings *findings, const struct entry *entry);

/* What accounts for the outcome. Findings are in thread time and the outcome is not, and
 *
 *     elapsed time = time at work, over all threads / parallelism
 *
 * joins the two: a run gets shorter by less work, or by more threads at it at once. */
#pragma once

#include "stats/basis.h"

enum explanation_kind {
    EXPLANATION_NONE,
    EXPLANATION_SHIFT, /* a saving that mattered, of which half or more came back */
    EXPLANATION_SAVING,
    EXPLANATION_COST,
    EXPLANATION_PARALLELISM,
    EXPLANATION_DIFFERENT_WORK,
    EXPLANATION_UNKNOWN, /* the outcome changed, and the findings do not account for it */
};

struct explanation {
    enum explanation_kind kind;
    double parallelism[SIDE_COUNT]; /* the mean number of threads at work; NAN if unknown */
    double amdahl_change;           /* what the work saved would gain if none came back; or NAN */
    double saving_reached; /* the outcome's gain as a share of that, if that is notable; or NAN */
    bool is_replacement;   /* what grew is of the same state as what shrank, and took its place */
    bool adds_up_threads;  /* the findings are larger than one thread could make them */
    /* Where findings leave a change in the outcome open: the state that moved most with it, parked
     * time aside. Otherwise STATE_COUNT. */
    enum state suspect;
};

struct comparison;

/* `comparison` is complete but for this and its warnings. */
struct explanation explain(const struct comparison *comparison);

const char *explanation_kind_name(enum explanation_kind kind);

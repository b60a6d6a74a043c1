/* Who calls whom on each side of an aggregate, for the functions large enough to matter. */
#pragma once

#include "aggregate/aggregate.h"

/* A caller or callee, and the weight that passed between. */
struct call_edge {
    const char *name; /* "" for the root as a caller; a state or call for a function's own time */
    double weight[SIDE_COUNT];
    double steady[SIDE_COUNT]; /* without the states that come and go with contention */
};

struct call_node {
    const char *function;
    unsigned depth;
    double weight[SIDE_COUNT], samples[SIDE_COUNT]; /* with its callees */
    double own[SIDE_COUNT][STATE_COUNT];
    GHashTable *callers, *callees; /* struct call_edge, by name; NULL unless it is large */
    const struct entry *last_added;
};

struct call_graph {
    GHashTable *nodes; /* struct call_node by function: all but the runtime's */
    GPtrArray *large;  /* the heaviest first, so callers before their callees */
    double least;      /* the weight that makes a function large */
};

void call_graph_init(struct call_graph *graph, const struct aggregate *aggregate);
void call_graph_deinit(struct call_graph *graph);

/* NULL if neither side has the function. */
const struct call_node *call_graph_find(const struct call_graph *graph, const char *function);

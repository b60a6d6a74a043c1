#include "compare/moves.h"

#include "base/each.h"
#include "compare/aliases.h"
#include "compare/call_graph.h"

#include <math.h>

/* Costs are alike within this factor, widened for sampling error up to the second. */
#define LIKE_COST 1.25
#define LIKE_COST_AT_MOST 1.6

#define LIKE_NEIGHBOURS 0.7

enum {
    LEAST_SAMPLES = 10
};

struct matching {
    struct call_graph graph;
    struct aliases *aliases;
    GHashTable *taken; /* nodes that are part of a move already */
    GPtrArray *moves;
};

const char *move_kind_name(enum move_kind kind)
{
    static const char *const names[] = {"renamed", "new_caller", "inlined", "extracted"};
    return names[kind];
}

/* How far two costs are from being equal: up to 1 if they are alike. */
static double cost_distance(double a, double b, double samples)
{
    const double errors_allowed = 2.5;
    if (!(a > 0 && b > 0) || samples < LEAST_SAMPLES)
        return INFINITY;
    double allowed = log(LIKE_COST) + (isnan(samples) ? 0 : errors_allowed * sqrt(2 / samples));
    return fabs(log(b / a)) / fmin(allowed, log(LIKE_COST_AT_MOST));
}

static bool is_only_on(const struct call_node *node, enum side side)
{
    return node && node->weight[!side] == 0;
}

/* A function seen only waiting for others may have been there all along, and never had to wait. */
static bool would_be_seen(const struct call_node *node, enum side side)
{
    FOR_EACH_VALUE (struct call_edge, edge, node->callers)
        if (edge->steady[side] > 0)
            return true;
    return node->own[side][STATE_ALLOCATOR] > 0;
}

static bool is_candidate(const struct matching *matching, const struct call_node *node,
                         enum side side)
{
    return is_only_on(node, side) && function_kind(node->function) == FRAME_FUNCTION &&
           !g_hash_table_contains(matching->taken, node) && would_be_seen(node, side);
}

static void add_move(struct matching *matching, struct move move)
{
    g_ptr_array_add(matching->moves, g_memdup2(&move, sizeof move));
}

static double edges_total(GHashTable *edges, enum side side)
{
    double total = 0;
    FOR_EACH_VALUE (struct call_edge, edge, edges)
        total += edge->weight[side];
    return total;
}

/* The share of an old function's edges that a new one has too. Callers are matched before their
 * callees, so callees that one side lacks may yet turn out to be renamed, and are let pass. */
static double overlap(const struct matching *matching, GHashTable *old, GHashTable *new,
                      bool of_callees)
{
    double old_total = edges_total(old, SIDE_A), new_total = edges_total(new, SIDE_B);
    double shared = 0, vanished = 0, appeared = 0;
    FOR_EACH_VALUE (struct call_edge, edge, old) {
        const char *alias = g_hash_table_lookup(matching->aliases->names[SIDE_A], edge->name);
        const struct call_edge *twin = g_hash_table_lookup(new, alias ? alias : edge->name);
        if (twin)
            shared += fmin(edge->weight[SIDE_A] / old_total, twin->weight[SIDE_B] / new_total);
        else if (of_callees && is_only_on(call_graph_find(&matching->graph, edge->name), SIDE_A))
            vanished += edge->weight[SIDE_A] / old_total;
    }
    FOR_EACH_VALUE (struct call_edge, edge, new)
        if (is_only_on(call_graph_find(&matching->graph, edge->name), SIDE_B))
            appeared += edge->weight[SIDE_B] / new_total;
    return shared + fmin(vanished, appeared);
}

static void match_rename(struct matching *matching, const struct call_node *old)
{
    const struct call_node *best = NULL;
    double least_distance = 1;
    FOR_EACH (struct call_node, new, matching->graph.large) {
        if (!is_candidate(matching, new, SIDE_B))
            continue;
        double distance = cost_distance(old->weight[SIDE_A], new->weight[SIDE_B],
                                        fmin(old->samples[SIDE_A], new->samples[SIDE_B]));
        if (distance < least_distance &&
            overlap(matching, old->callers, new->callers, false) >= LIKE_NEIGHBOURS &&
            overlap(matching, old->callees, new->callees, true) >= LIKE_NEIGHBOURS) {
            best = new;
            least_distance = distance;
        }
    }
    if (!best)
        return;
    g_hash_table_add(matching->taken, (void *)old);
    g_hash_table_add(matching->taken, (void *)best);
    g_hash_table_insert(matching->aliases->names[SIDE_A], (void *)old->function,
                        (void *)best->function);
    add_move(matching, (struct move){MOVE_RENAMED, old->function, best->function,
                                     .weight = {old->weight[SIDE_A], best->weight[SIDE_B]}});
}

static enum state main_state(const struct call_node *node, enum side side)
{
    enum state most = STATE_CPU;
    FOR_EACH_STATE (state)
        if (node->own[side][state] > node->own[side][most])
            most = state;
    return most;
}

static bool edge_is_heavier(const struct call_edge *edge, const struct call_edge *than,
                            enum side side)
{
    return !than || edge->weight[side] > than->weight[side];
}

/* Without debug information an inlined function vanishes, and its callers' own time grows. */
static void match_inlining(struct matching *matching, const struct call_node *node, enum side side)
{
    enum state state = main_state(node, side);
    const struct call_edge *main_caller = NULL;
    double gained = 0, own = node->own[side][state];
    FOR_EACH_VALUE (struct call_edge, edge, node->callers) {
        const struct call_node *caller = call_graph_find(&matching->graph, edge->name);
        if (!caller)
            continue;
        gained += caller->own[!side][state] - caller->own[side][state];
        main_caller = edge_is_heavier(edge, main_caller, side) ? edge : main_caller;
    }
    double samples = node->samples[side] * own / node->weight[side];
    if (!main_caller || own < matching->graph.least || cost_distance(own, gained, samples) > 1)
        return;
    g_hash_table_insert(matching->aliases->names[side], (void *)node->function, NULL);
    if (side == SIDE_A)
        add_move(matching, (struct move){MOVE_INLINED, node->function, main_caller->name,
                                         .weight = {own, gained}});
    else
        add_move(matching, (struct move){MOVE_EXTRACTED, main_caller->name, node->function,
                                         .weight = {gained, own}});
}

static void match_one_sided(struct matching *matching)
{
    FOR_EACH (struct call_node, node, matching->graph.large)
        if (is_candidate(matching, node, SIDE_A))
            match_rename(matching, node);
    FOR_EACH (struct call_node, node, matching->graph.large)
        FOR_EACH_SIDE (side)
            if (is_candidate(matching, node, side))
                match_inlining(matching, node, side);
}

static void match_new_caller(struct matching *matching, const struct call_node *node)
{
    const struct call_edge *main_caller[SIDE_COUNT] = {0};
    double one_sided[SIDE_COUNT] = {0};
    FOR_EACH_VALUE (struct call_edge, edge, node->callers) {
        enum side side = edge->weight[SIDE_A] > 0 ? SIDE_A : SIDE_B;
        if (edge->weight[!side] > 0 || !*edge->name || function_kind(edge->name) >= FRAME_MARKER)
            continue;
        one_sided[side] += edge->steady[side];
        main_caller[side] =
            edge_is_heavier(edge, main_caller[side], side) ? edge : main_caller[side];
    }
    double samples = node->samples[SIDE_A] * one_sided[SIDE_A] / node->weight[SIDE_A];
    if (!main_caller[SIDE_A] || !main_caller[SIDE_B] || one_sided[SIDE_A] < matching->graph.least ||
        cost_distance(one_sided[SIDE_A], one_sided[SIDE_B], samples) > 1)
        return;
    add_move(matching, (struct move){MOVE_NEW_CALLER,
                                     node->function,
                                     node->function,
                                     main_caller[SIDE_A]->name,
                                     main_caller[SIDE_B]->name,
                                     {one_sided[SIDE_A], one_sided[SIDE_B]}});
}

static void match_two_sided(struct matching *matching)
{
    FOR_EACH (struct call_node, node, matching->graph.large) {
        match_new_caller(matching, node);
        FOR_EACH_SIDE (side)
            if (aliases_inlined_only_on(matching->aliases, node->function, side))
                add_move(matching,
                         (struct move){side == SIDE_B ? MOVE_INLINED : MOVE_EXTRACTED,
                                       node->function, node->function,
                                       .weight = {node->weight[SIDE_A], node->weight[SIDE_B]}});
    }
}

struct aggregate *moves_reconcile(struct aggregate request, struct aliases *aliases,
                                  GPtrArray *moves, GPtrArray *warnings)
{
    if (request.profiles[SIDE_A]->grouped_by)
        return aggregate_create(&request);

    request.renaming = aliases_renaming(aliases);
    struct aggregate *aggregate = aggregate_create(&request);
    if (aliases_merge_rebuilt_code(aliases)) {
        warnings_add(warnings, WARNING_STRIPPED,
                     "Stripped code differs between the sides, so its functions are compared as "
                     "one. Keep the symbols (no strip or -s) to tell them apart.");
        aggregate_destroy(aggregate);
        aggregate = aggregate_create(&request);
    }

    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    struct matching matching = {.aliases = aliases, .taken = taken, .moves = moves};
    call_graph_init(&matching.graph, aggregate);
    match_one_sided(&matching);
    if (moves->len) {
        call_graph_deinit(&matching.graph);
        aggregate_destroy(aggregate);
        aggregate = aggregate_create(&request);
        call_graph_init(&matching.graph, aggregate);
    }
    match_two_sided(&matching);
    call_graph_deinit(&matching.graph);
    return aggregate;
}

#include "compare/call_graph.h"

#include "base/each.h"
#include "base/map.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

#define LARGE_SHARE 0.01

enum {
    MOST_LARGE = 1000
};

static void node_destroy(void *data)
{
    struct call_node *node = data;
    g_clear_pointer(&node->callers, g_hash_table_unref);
    g_clear_pointer(&node->callees, g_hash_table_unref);
    g_free(node);
}

static struct call_node *node_at(struct call_graph *graph, const struct stack *at)
{
    struct call_node *node = MAP_AT(struct call_node, graph->nodes, at->frame->function);
    node->function = at->frame->function;
    node->depth = node->depth ?: at->depth;
    return node;
}

static void add_weights(struct call_graph *graph, const struct entry *entry)
{
    for (const struct stack *at = entry->stack; at; at = at->caller) {
        struct call_node *node = at->frame->runtime ? NULL : node_at(graph, at);
        if (!node || node->last_added == entry)
            continue;
        node->last_added = entry;
        FOR_EACH_SIDE (side) {
            node->weight[side] += entry->amount[side].weight;
            node->samples[side] += entry->amount[side].samples;
            if (node->function == entry->function)
                node->own[side][entry->state] += entry->amount[side].weight;
        }
    }
}

static void add_edge(GHashTable *edges, const char *name, const struct entry *entry)
{
    struct call_edge *edge = MAP_AT(struct call_edge, edges, name);
    edge->name = name;
    enum state state = entry->state;
    bool contended = state == STATE_LOCK || state == STATE_WAIT || state == STATE_ALLOCATOR;
    FOR_EACH_SIDE (side) {
        edge->weight[side] += entry->amount[side].weight;
        edge->steady[side] += contended ? 0 : entry->amount[side].weight;
    }
}

static void add_edges(struct call_graph *graph, const struct entry *entry)
{
    const char *below =
        entry->lock_has_variable ? entry->lock : name_intern(state_name(entry->state));
    struct call_node *callee = NULL;
    for (const struct stack *at = entry->stack; at; at = at->caller) {
        if (at->frame->runtime || at->frame->function == below)
            continue;
        struct call_node *node = node_at(graph, at);
        if (callee && callee->callers)
            add_edge(callee->callers, node->function, entry);
        if (node->callees)
            add_edge(node->callees, below, entry);
        callee = node;
        below = node->function;
    }
    if (callee && callee->callers)
        add_edge(callee->callers, name_intern(""), entry);
}

static double node_weight(const struct call_node *node)
{
    return fmax(node->weight[SIDE_A], node->weight[SIDE_B]);
}

static int callers_first(const void *left, const void *right)
{
    const struct call_node *a = ELEMENT(struct call_node, left);
    const struct call_node *b = ELEMENT(struct call_node, right);
    if (node_weight(a) != node_weight(b))
        return node_weight(a) < node_weight(b) ? 1 : -1;
    return a->depth != b->depth ? COMPARE(a->depth, b->depth) : strcmp(a->function, b->function);
}

void call_graph_init(struct call_graph *graph, const struct aggregate *aggregate)
{
    *graph = (struct call_graph){
        .nodes = g_hash_table_new_full(NULL, NULL, NULL, node_destroy),
        .large = g_ptr_array_new(),
        .least = LARGE_SHARE * fmax(aggregate->active[SIDE_A], aggregate->active[SIDE_B]),
    };
    FOR_EACH (struct entry, entry, aggregate->entries)
        add_weights(graph, entry);

    FOR_EACH_VALUE (struct call_node, node, graph->nodes)
        if (node_weight(node) > graph->least)
            g_ptr_array_add(graph->large, node);
    g_ptr_array_sort(graph->large, callers_first);
    g_ptr_array_set_size(graph->large, MIN((int)graph->large->len, MOST_LARGE));
    FOR_EACH (struct call_node, node, graph->large) {
        node->callers = map_create();
        node->callees = map_create();
    }
    FOR_EACH (struct entry, entry, aggregate->entries)
        add_edges(graph, entry);
}

void call_graph_deinit(struct call_graph *graph)
{
    g_ptr_array_unref(graph->large);
    g_hash_table_unref(graph->nodes);
}

const struct call_node *call_graph_find(const struct call_graph *graph, const char *function)
{
    return g_hash_table_lookup(graph->nodes, function);
}

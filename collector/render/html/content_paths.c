#include "render/html/content_paths.h"

#include "base/each.h"
#include "render/json/json.h"

/* As in page/paths.js: an entry's standing, or this if it is parked and no finding. */
enum {
    STANDING_PARKED = STANDING_COUNT
};

/* Paths share their callers, so each is written once: as a name, and a caller written earlier. */
struct tree {
    GHashTable *name_numbers, *node_numbers; /* from 1, since 0 is "not there" */
    json_t *names, *node_names, *caller_gaps;
    GPtrArray *unwritten;
};

static unsigned number_of(GHashTable *numbers, const void *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
}

static unsigned give_number(GHashTable *numbers, const void *key)
{
    unsigned number = g_hash_table_size(numbers) + 1;
    g_hash_table_insert(numbers, (void *)key, GUINT_TO_POINTER(number));
    return number;
}

static unsigned name_index(struct tree *tree, const char *name)
{
    unsigned number = number_of(tree->name_numbers, name);
    if (!number) {
        number = give_number(tree->name_numbers, name);
        json_array_append_new(tree->names, json_string(name));
    }
    return number - 1;
}

static unsigned node_index(struct tree *tree, const struct stack *stack)
{
    unsigned caller = 0;
    for (; stack && !(caller = number_of(tree->node_numbers, stack)); stack = stack->caller)
        g_ptr_array_add(tree->unwritten, (void *)stack);
    while (tree->unwritten->len) {
        stack = g_ptr_array_steal_index(tree->unwritten, tree->unwritten->len - 1);
        unsigned number = give_number(tree->node_numbers, stack);
        json_array_append_new(tree->node_names,
                              json_integer(name_index(tree, stack->frame->function)));
        json_array_append_new(tree->caller_gaps, json_integer(caller ? number - caller : 0));
        caller = number;
    }
    return caller - 1;
}

static int standing_of(const struct entry *entry, const struct findings *findings)
{
    enum standing standing = findings ? findings_standing(findings, entry) : STANDING_STEADY;
    bool is_finding = standing == STANDING_SHRANK || standing == STANDING_GREW;
    return !is_finding && amounts_are_parked(entry->amount) ? STANDING_PARKED : (int)standing;
}

json_t *content_paths(const struct aggregate *aggregate, const struct findings *findings)
{
    g_autoptr(GHashTable) name_numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) node_numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) unwritten = g_ptr_array_new();
    struct tree tree = {name_numbers, node_numbers, json_array(),
                        json_array(), json_array(), unwritten};
    json_t *nodes = json_array(), *states = json_array(), *standings = json_array();
    json_t *weights = findings ? json_pack("[[][]]") : json_pack("[[]]");
    FOR_EACH (struct entry, entry, aggregate->entries) {
        if (entry->amount[SIDE_A].weight == 0 && entry->amount[SIDE_B].weight == 0)
            continue;
        json_array_append_new(nodes, json_integer(node_index(&tree, entry->stack)));
        json_array_append_new(states, json_integer(entry->state));
        json_array_append_new(standings, json_integer(standing_of(entry, findings)));
        for (enum side side = 0; side < json_array_size(weights); side++)
            json_array_append_new(json_array_get(weights, side),
                                  json_from_number(entry->amount[side].weight));
    }
    return json_pack("{so so so so so so so}", "names", tree.names, "nodeNames", tree.node_names,
                     "callerGaps", tree.caller_gaps, "nodes", nodes, "states", states, "standings",
                     standings, "weights", weights);
}

#include "compare/label_mix.h"

#include "base/each.h"
#include "base/map.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

struct mix {
    double weight[SIDE_COUNT];
    unsigned values[SIDE_COUNT]; /* of a key: how many it takes */
};

static bool has_ops(const struct profile *profile)
{
    FOR_EACH (struct run, run, profile->runs)
        if (run->ops->len)
            return true;
    return false;
}

static void add_side(GHashTable *sets, const struct profile *profile, enum side side, bool of_ops)
{
    FOR_EACH (struct run, run, profile->runs) {
        FOR_EACH (struct op, op, run->ops)
            if (of_ops && op->labels)
                MAP_AT(struct mix, sets, op->labels)->weight[side] += (double)op->count;
        FOR_EACH (struct site, site, run->sites)
            if (!of_ops && site->labels)
                MAP_AT(struct mix, sets, site->labels)->weight[side] +=
                    profile_weight(profile, site);
    }
}

static const char *key_of(const char *label)
{
    return name_intern_length(label, strcspn(label, "="));
}

static void split_set(const char *set, const struct mix *whole, GHashTable *labels,
                      GHashTable *keys)
{
    g_auto(GStrv) members = g_strsplit(set, ",", -1);
    for (char **member = members; *member; member++) {
        struct mix *label = MAP_AT(struct mix, labels, name_intern(*member));
        struct mix *key = MAP_AT(struct mix, keys, key_of(*member));
        FOR_EACH_SIDE (side) {
            key->values[side] += label->weight[side] == 0 && whole->weight[side] > 0;
            label->weight[side] += whole->weight[side];
            key->weight[side] += whole->weight[side];
        }
    }
}

struct label_mix label_mix_compare(const struct profile *a, const struct profile *b)
{
    struct label_mix most = {.of_ops = has_ops(a) && has_ops(b)};
    g_autoptr(GHashTable) sets = map_create();
    g_autoptr(GHashTable) labels = map_create();
    g_autoptr(GHashTable) keys = map_create();
    add_side(sets, a, SIDE_A, most.of_ops);
    add_side(sets, b, SIDE_B, most.of_ops);

    GHashTableIter each;
    void *name, *value;
    for (g_hash_table_iter_init(&each, sets); g_hash_table_iter_next(&each, &name, &value);)
        split_set(name, value, labels, keys);
    for (g_hash_table_iter_init(&each, labels); g_hash_table_iter_next(&each, &name, &value);) {
        const struct mix *label = value, *key = MAP_AT(struct mix, keys, key_of(name));
        double before = label->weight[SIDE_A] / key->weight[SIDE_A];
        double after = label->weight[SIDE_B] / key->weight[SIDE_B], distance = fabs(after - before);
        bool wins_tie = distance > most.distance - 1e-9 && g_strcmp0(name, most.label) < 0;
        if (MAX(key->values[SIDE_A], key->values[SIDE_B]) > 1 &&
            (distance > most.distance + 1e-9 || wins_tie))
            most = (struct label_mix){name, {before, after}, distance, most.of_ops};
    }
    return most;
}

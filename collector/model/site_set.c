#include "model/site_set.h"

#include <string.h>
#include <xxhash.h>

/* It has no padding, so it is hashed and compared as bytes. */
struct site_key {
    uintptr_t state, is_sampled;
    const void *parts[9];
};

static struct site_key key_of(const struct site *site)
{
    return (struct site_key){site->state,
                             site->is_sampled,
                             {site->thread, site->stack, site->labels, site->op, site->call,
                              site->file, site->lock, site->peer_stack, site->reason}};
}

static guint site_hash(const void *site)
{
    struct site_key key = key_of(site);
    return (guint)XXH3_64bits(&key, sizeof key);
}

static gboolean site_equal(const void *left, const void *right)
{
    struct site_key a = key_of(left), b = key_of(right);
    return memcmp(&a, &b, sizeof a) == 0;
}

GHashTable *site_set_create(void)
{
    return g_hash_table_new(site_hash, site_equal);
}

struct site *site_set_add(GHashTable *set, struct run *run, const struct site *part)
{
    struct site *site = g_hash_table_lookup(set, part);
    if (!site) {
        site = run_add_site(run, part);
        g_hash_table_add(set, site);
        return site;
    }
    for (enum value value = 0; value < VALUE_COUNT; value++)
        site->values[value] += part->values[value];
    return site;
}

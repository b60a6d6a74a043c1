/* Hash tables that make their values when they are first asked for. */
#pragma once

#include <glib.h>
#include <string.h>
#include <xxhash.h>

/* From pointers to values that it owns. */
static inline GHashTable *map_create(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static inline void *map_slot(GHashTable *map, const void *key, size_t size)
{
    void *value = g_hash_table_lookup(map, key);
    if (!value)
        g_hash_table_insert(map, (void *)key, value = g_malloc0(size));
    return value;
}

/* The value for a key, all zeros if it is new. */
#define MAP_AT(type, map, key) ((type *)map_slot(map, key, sizeof(type)))

/* Adds a copy of an object to an array that frees its members, and returns the copy. */
static inline void *array_add_copy(GPtrArray *array, const void *item, size_t size)
{
    g_ptr_array_add(array, g_memdup2(item, size));
    return array->pdata[array->len - 1];
}

/* Defines NAME_set_create(), for a set of structures that are told apart by their fields up to
 * and including `last`. Those are compared as bytes, so there must be no padding between them. */
#define DEFINE_SET(name, type, last)                                                               \
    static guint name##_hash(const void *key)                                                      \
    {                                                                                              \
        return (guint)XXH3_64bits(key, offsetof(type, last) + sizeof((type *)0)->last);            \
    }                                                                                              \
    static gboolean name##_equal(const void *a, const void *b)                                     \
    {                                                                                              \
        return memcmp(a, b, offsetof(type, last) + sizeof((type *)0)->last) == 0;                  \
    }                                                                                              \
    static GHashTable *name##_set_create(void)                                                     \
    {                                                                                              \
        return g_hash_table_new(name##_hash, name##_equal);                                        \
    }

/* The member of `set` that equals `key`. If there is none, a copy is added there and to `owner`. */
static inline void *set_find_or_add(GHashTable *set, GPtrArray *owner, const void *key, size_t size)
{
    void *member = g_hash_table_lookup(set, key);
    if (!member)
        g_hash_table_add(set, member = array_add_copy(owner, key, size));
    return member;
}

/* Loops over GLib's containers, and the comparison that sorts them. */
#pragma once

#include <glib.h>

/* A GPtrArray of non-null pointers: FOR_EACH (struct site, site, run->sites) { ... } */
#define FOR_EACH(type, item, array)                                                                \
    for (type * item, **item##_at = (type **)(array)->pdata,                                       \
                      **item##_end = item##_at ? item##_at + (array)->len : NULL;                  \
         item##_at != item##_end && ((item) = *item##_at); item##_at++)

/* A GArray. `item` points into it. */
#define FOR_EACH_ITEM(type, item, array)                                                           \
    for (type *item = (type *)(void *)(array)->data, *item##_end = item ? item + (array)->len : 0; \
         item != item##_end; item++)

/* A GHashTable's values, in no fixed order. */
#define FOR_EACH_VALUE(type, item, table)                                                          \
    for (GHashTableIter item##_at,                                                                 \
         *item##_once = (g_hash_table_iter_init(&item##_at, table), &item##_at);                   \
         item##_once; item##_once = NULL)                                                          \
        for (type * item; g_hash_table_iter_next(&item##_at, NULL, (void **)&(item));)

/* -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* What a GPtrArray's comparison function is given: a pointer to the pointer. */
#define ELEMENT(type, pointer) (*(const type *const *)(pointer))

#pragma once

#include <glib.h>

/* Loops over a GPtrArray of non-null pointers: FOR_EACH (struct site, site, run->sites) { ... } */
#define FOR_EACH(type, item, array)                                                                \
    for (type * item, **item##_at = (type **)(array)->pdata,                                       \
                      **item##_end = item##_at ? item##_at + (array)->len : NULL;                  \
         item##_at != item##_end && ((item) = *item##_at); item##_at++)

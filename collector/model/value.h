/* The values that a site holds. Views weigh sites by one of them, the profile's `column`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* X(ID, field, name for --column, unit). A value that an input lacks is NAN or 0. */
/* clang-format off */
#define VALUES(X) \
    X(SECONDS,  seconds,  "time",   "seconds") \
    X(ON_CPU,   on_cpu,   "on_cpu", "seconds") /* the part of `seconds` spent running */ \
    X(CALLS,    calls,    "calls",  "calls")   /* of a lock, only those that had to wait */ \
    X(SAMPLES,  samples,  NULL,     "samples") /* independent observations behind the weight */ \
    X(IMPORTED, imported, NULL,     NULL)      /* what an imported file counts, if not time */
/* clang-format on */

enum value {
#define X(id, ...) VALUE_##id,
    VALUES(X)
#undef X
    VALUE_COUNT
};

/* For a structure that holds them all, by name and by number. */
#define VALUE_FIELD(id, field, ...) double field;
#define VALUE_FIELDS                                                                               \
    union {                                                                                        \
        struct {                                                                                   \
            VALUES(VALUE_FIELD)                                                                    \
        };                                                                                         \
        double values[VALUE_COUNT];                                                                \
    }

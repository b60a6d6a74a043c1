/* The values that a site holds. Views weigh sites by one of them, the profile's `column`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* X(ID, field, name for --column, unit, the value that counts its samples). A value that an input
 * lacks is NAN or 0. */
/* clang-format off */
#define VALUES(X) \
    X(SECONDS,      seconds,      "time",            "seconds",     SAMPLES) \
    X(ON_CPU,       on_cpu,       "on_cpu",          "seconds",     COUNT) /* the part spent running */ \
    X(CALLS,        calls,        "calls",           "calls",       COUNT) /* of a lock, the waits */ \
    X(BYTES,        bytes,        "allocated_bytes", "bytes",       BYTE_SAMPLES) \
    X(ALLOCATIONS,  allocations,  "allocations",     "allocations", BYTE_SAMPLES) \
    X(SAMPLES,      samples,      NULL,              "samples",     COUNT) /* independent observations */ \
    X(BYTE_SAMPLES, byte_samples, NULL,              "samples",     COUNT) \
    X(IMPORTED,     imported,     NULL,              NULL,          SAMPLES) /* a file's, if not time */
/* clang-format on */

enum value {
#define X(id, ...) VALUE_##id,
    VALUES(X)
#undef X
    VALUE_COUNT
};

/* VALUE_COUNT if nothing counts them, so that a change in the value cannot be tested. */
static inline enum value value_samples(enum value value)
{
#define X(id, field, name, unit, samples) VALUE_##samples,
    static const enum value table[] = {VALUES(X)};
#undef X
    return table[value];
}

static inline bool value_is_memory(enum value value)
{
    return value_samples(value) == VALUE_BYTE_SAMPLES;
}

/* For a structure that holds them all, by name and by number. */
#define VALUE_FIELD(id, field, ...) double field;
#define VALUE_FIELDS                                                                               \
    union {                                                                                        \
        struct {                                                                                   \
            VALUES(VALUE_FIELD)                                                                    \
        };                                                                                         \
        double values[VALUE_COUNT];                                                                \
    }

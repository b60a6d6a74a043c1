/* Turns batches into profiles that a Pyroscope server with default limits takes, and sends them. */
#pragma once

#include "push/backlog.h"
#include "push/delivery.h"

/* A server with default limits takes nothing older. */
#define PYROSCOPE_OLDEST_SECONDS 3600.0

typedef struct pyroscope Pyroscope;

struct pyroscope {
    struct courier courier;
    const char *service; /* NULL for each run's program */
    const char *labels;  /* for every series */
    bool as_now;         /* whatever the runs' own times */
    GPtrArray *warnings; /* gains one for each kind of thing that was refused or left out */

    unsigned accepted, refused;
    const char *reason;  /* for the last profile that was not accepted */
    const char *refusal; /* the last one: of what, and why */
    GHashTable *starts;  /* a series to when its last profile of each state starts; or NULL */
};

void pyroscope_deinit(struct pyroscope *pyroscope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pyroscope, pyroscope_deinit)

/* Settles what the server accepts or refuses. It stops at DELIVERY_UNAVAILABLE or DELIVERY_DENIED
 * and returns that, and otherwise returns DELIVERY_ACCEPTED. */
enum delivery_result pyroscope_send(struct pyroscope *pyroscope, const GPtrArray *batches);

/* Turns batches into profiles that a Pyroscope server with default limits takes, and sends them. */
#pragma once

#include "push/backlog.h"
#include "push/ingest.h"

/* A server with default limits takes nothing older. */
#define PYROSCOPE_OLDEST_SECONDS 3600.0

typedef struct pyroscope Pyroscope;

struct pyroscope {
    struct ingest_client client;
    const char *service; /* NULL for each run's program */
    const char *labels;  /* for every series */
    bool as_now;         /* whatever the runs' own times */
    GPtrArray *warnings; /* gains one for each kind of thing that was refused or left out */

    unsigned accepted, refused;
    const char *refusal; /* the last one: of what, and why */
    GHashTable *starts;  /* a series to when its last profile of each state starts */
};

void pyroscope_init(struct pyroscope *pyroscope);
void pyroscope_deinit(struct pyroscope *pyroscope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pyroscope, pyroscope_deinit)

/* Acknowledges what the server accepts or refuses. It stops at INGEST_UNAVAILABLE or INGEST_DENIED
 * and returns that, and otherwise returns INGEST_ACCEPTED. */
enum ingest_result pyroscope_send(struct pyroscope *pyroscope, const GPtrArray *batches);

/* A client of Pyroscope's /ingest, which keeps to its rate limit and retries transient failures. */
#pragma once

#include "push/http.h"

enum ingest_result {
    INGEST_ACCEPTED,
    INGEST_TOO_LARGE,
    INGEST_REFUSED,     /* this profile was, but others may pass */
    INGEST_UNAVAILABLE, /* the server did not answer, or stayed busy; it may later */
    INGEST_DENIED,      /* the address or the credentials are wrong, so nothing will pass */
};

/* Zeroed, it may be given to ingest_client_deinit(). */
struct ingest_client {
    struct http *http;
    char *url;
    unsigned retries;
    double next_request_at; /* by clock_seconds() */
    const char *reason;     /* why the last profile that failed did so */
};

/* Takes credentials from the environment. */
bool ingest_client_init(struct ingest_client *client, const char *url, unsigned retries,
                        GError **error);
void ingest_client_deinit(struct ingest_client *client);

/* `profile` is not compressed. Its times are Unix times. */
enum ingest_result ingest_post(struct ingest_client *client, const char *series, double from,
                               double until, GBytes *profile);

/* Sends one profile to Pyroscope's /ingest: slowly enough for its rate limit, and again, a few
 * times, after an answer that may change. */
#pragma once

#include "push/http.h"

enum delivery_result {
    DELIVERY_ACCEPTED,
    DELIVERY_TOO_LARGE,
    DELIVERY_REFUSED,     /* this profile was, but others may pass */
    DELIVERY_UNAVAILABLE, /* the server did not answer, or stayed busy; it may later */
    DELIVERY_DENIED,      /* the address or the credentials are wrong, so nothing will pass */
};

/* Zeroed, it may be given to courier_deinit(). */
struct courier {
    struct http *http;
    char *ingest_url;
    unsigned retries;
    gint64 rested_at; /* when the rate limit has room again, by the monotonic clock */
};

/* Takes credentials from the environment. */
bool courier_init(struct courier *courier, const char *url, unsigned retries, GError **error);
void courier_deinit(struct courier *courier);

struct parcel {
    const char *series;
    double from, until;
    GBytes *profile; /* not compressed */
};

/* Unless it is accepted, `reason` is set to a phrase that says why. */
enum delivery_result courier_deliver(struct courier *courier, const struct parcel *parcel,
                                     const char **reason);

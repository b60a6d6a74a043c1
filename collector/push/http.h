/* POST requests through libcurl, which is loaded only now: with the libraries that it brings, it
 * would add milliseconds to the start of every other command. */
#pragma once

#include "base/error.h"

typedef struct http Http;

struct http *http_create(GError **error);
void http_destroy(struct http *http);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Http, http_destroy)

/* These hold for all later requests. Their strings are copied. */
void http_add_header(struct http *http, const char *name, const char *value);
void http_set_login(struct http *http, const char *user, const char *password);

struct http_reply {
    long status;       /* 0 if no answer came */
    bool is_permanent; /* no answer came, and a retry cannot help: a bad certificate, say */
    const char *text;  /* the start of the answer, or why none came; a name (base/name.h) */
};

/* Redirections are not followed, so credentials go nowhere but to `url`. */
struct http_reply http_post(struct http *http, const char *url, GBytes *body);

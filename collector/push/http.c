#include "push/http.h"

#include "base/name.h"

#include <dlfcn.h>
#include <string.h>

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

enum {
    CONNECT_SECONDS = 10,
    REQUEST_SECONDS = 30,
    REPLY_BYTES_KEPT = 64 << 10, /* a reason may come after a long list of labels */
};

#define FOR_EACH_CURL_FUNCTION(X)                                                                  \
    X(easy_init);                                                                                  \
    X(easy_setopt);                                                                                \
    X(easy_perform);                                                                               \
    X(easy_getinfo);                                                                               \
    X(easy_strerror);                                                                              \
    X(easy_cleanup);                                                                               \
    X(slist_append);                                                                               \
    X(slist_free_all)

struct http {
#define DECLARE(name) __typeof__(curl_##name) *name
    FOR_EACH_CURL_FUNCTION(DECLARE);
#undef DECLARE
    CURL *handle;
    struct curl_slist *headers;
};

/* The library stays loaded: its TLS libraries leave handlers to run at exit. */
static bool load_curl(struct http *http)
{
    void *library = dlopen("libcurl.so.4", RTLD_NOW) ?: dlopen("libcurl-gnutls.so.4", RTLD_NOW);
    bool whole = library;
#define RESOLVE(name) whole = whole && (http->name = dlsym(library, "curl_" #name))
    FOR_EACH_CURL_FUNCTION(RESOLVE);
#undef RESOLVE
    return whole;
}

static size_t keep_start(char *data, size_t size, size_t count, void *reply)
{
    GString *text = reply;
    g_string_append_len(text, data, (gssize)MIN(size * count, REPLY_BYTES_KEPT - text->len));
    return size * count;
}

struct http *http_create(GError **error)
{
    struct http http = {0};
    if (!load_curl(&http) || !(http.handle = http.easy_init())) {
        fail(error, "cannot load libcurl, which sending needs. Install the package libcurl4.");
        return NULL;
    }
    http.easy_setopt(http.handle, CURLOPT_USERAGENT, "shiftprof/" SHIFTPROF_VERSION);
    http.easy_setopt(http.handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    http.easy_setopt(http.handle, CURLOPT_TIMEOUT, (long)REQUEST_SECONDS);
    http.easy_setopt(http.handle, CURLOPT_WRITEFUNCTION, keep_start);
    http_add_header(&http, "Expect", ""); /* or a large body waits for "100 Continue" */
    return g_memdup2(&http, sizeof http);
}

void http_destroy(struct http *http)
{
    if (!http)
        return;
    http->easy_cleanup(http->handle);
    http->slist_free_all(http->headers);
    g_free(http);
}

void http_add_header(struct http *http, const char *name, const char *value)
{
    g_autofree char *line =
        g_strchomp(g_strdelimit(g_strconcat(name, ": ", value, NULL), "\r\n", ' '));
    http->headers = http->slist_append(http->headers, line);
    http->easy_setopt(http->handle, CURLOPT_HTTPHEADER, http->headers);
}

void http_set_login(struct http *http, const char *user, const char *password)
{
    http->easy_setopt(http->handle, CURLOPT_USERNAME, user);
    http->easy_setopt(http->handle, CURLOPT_PASSWORD, password);
}

static bool is_transient(CURLcode code)
{
    return code != CURLE_URL_MALFORMAT && code != CURLE_UNSUPPORTED_PROTOCOL &&
           code != CURLE_PEER_FAILED_VERIFICATION && code != CURLE_SSL_CACERT_BADFILE;
}

struct http_reply http_post(struct http *http, const char *url, GBytes *body)
{
    g_autoptr(GString) text = g_string_new(NULL);
    http->easy_setopt(http->handle, CURLOPT_URL, url);
    http->easy_setopt(http->handle, CURLOPT_WRITEDATA, text);
    http->easy_setopt(http->handle, CURLOPT_POSTFIELDSIZE, (long)g_bytes_get_size(body));
    http->easy_setopt(http->handle, CURLOPT_POSTFIELDS, g_bytes_get_data(body, NULL));
    CURLcode code = http->easy_perform(http->handle);
    if (code != CURLE_OK)
        return (struct http_reply){0, !is_transient(code), name_intern(http->easy_strerror(code))};

    struct http_reply reply = {.text =
                                   name_intern(g_strstrip(g_strdelimit(text->str, "\r\n\t", ' ')))};
    http->easy_getinfo(http->handle, CURLINFO_RESPONSE_CODE, &reply.status);
    return reply;
}

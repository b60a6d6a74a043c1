#include "push/ingest.h"

#include "base/clock.h"
#include "base/name.h"
#include "base/text.h"
#include "pprof/encoder.h"

#include <math.h>
#include <string.h>

#define USER_VARIABLE "PYROSCOPE_BASIC_AUTH_USER"
#define PASSWORD_VARIABLE "PYROSCOPE_BASIC_AUTH_PASSWORD"
#define TENANT_VARIABLE "PYROSCOPE_TENANT_ID"

#define BYTES_PER_SECOND 3e6 /* the server's default is 4 MB a second, not compressed */
#define FIRST_PAUSE_SECONDS 0.25
#define LONGEST_PAUSE_SECONDS 8.0

enum {
    HTTP_OK = 200,
    HTTP_FIRST_REDIRECTION = 300,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_TIMEOUT = 408,
    HTTP_TOO_LARGE = 413,
    HTTP_UNPROCESSABLE = 422,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_FIRST_SERVER_ERROR = 500,

    /* 422 is the answer to a bad profile and to a fault in the back end alike. */
    MOST_RETRIES_IF_UNPROCESSABLE = 2,
    REASON_COLUMNS = 300,
};

/* A message never repeats a URL that may hold a password. */
static bool check_url(const char *url, GError **error)
{
    if (strchr(url, '@'))
        return fail(error,
                    "credentials in the URL would show in the list of processes. Set " USER_VARIABLE
                    " and " PASSWORD_VARIABLE " instead.");
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
    const char *scheme = uri ? g_uri_get_scheme(uri) : "", *host = uri ? g_uri_get_host(uri) : NULL;
    if ((strcmp(scheme, "http") != 0 && strcmp(scheme, "https") != 0) || !host || !*host ||
        strpbrk(url, "?# "))
        return fail(error,
                    "'%s' is not a server's address. Write http://HOST:PORT or https://HOST/PATH.",
                    url);
    return true;
}

static const char *setting(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value ? value : NULL;
}

bool ingest_client_init(struct ingest_client *client, const char *url, unsigned retries,
                        GError **error)
{
    if (setting(PASSWORD_VARIABLE) && !setting(USER_VARIABLE))
        return fail(error, PASSWORD_VARIABLE " is set, but " USER_VARIABLE " is not. Set both.");
    if (!check_url(url, error) || !(client->http = http_create(error)))
        return false;
    size_t length = strlen(url);
    while (url[length - 1] == '/')
        length--;
    g_autofree char *base = g_strndup(url, length);
    client->url = g_strconcat(base, g_str_has_suffix(base, "/ingest") ? "" : "/ingest", NULL);
    client->retries = retries;

    http_add_header(client->http, "Content-Type", "application/octet-stream");
    if (setting(USER_VARIABLE))
        http_set_login(client->http, setting(USER_VARIABLE), setting(PASSWORD_VARIABLE) ?: "");
    if (setting(TENANT_VARIABLE))
        http_add_header(client->http, "X-Scope-OrgID", setting(TENANT_VARIABLE));
    return true;
}

void ingest_client_deinit(struct ingest_client *client)
{
    http_destroy(client->http);
    g_free(client->url);
}

/* The server's own limits come as 422, with the setting's name. 413 is mostly a proxy's. */
static bool is_too_large(struct http_reply reply)
{
    return reply.status == HTTP_TOO_LARGE ||
           (reply.status == HTTP_UNPROCESSABLE &&
            (strstr(reply.text, "max_profile_size_byte") ||
             strstr(reply.text, "max_profile_stacktrace_samples")));
}

static enum ingest_result result_of(struct http_reply reply)
{
    if (!reply.status)
        return reply.is_permanent ? INGEST_DENIED : INGEST_UNAVAILABLE;
    if (reply.status >= HTTP_OK && reply.status < HTTP_FIRST_REDIRECTION)
        return INGEST_ACCEPTED;
    if (is_too_large(reply))
        return INGEST_TOO_LARGE;
    if (reply.status == HTTP_BAD_REQUEST || reply.status == HTTP_UNPROCESSABLE)
        return INGEST_REFUSED;
    bool is_transient = reply.status == HTTP_TIMEOUT || reply.status == HTTP_TOO_MANY_REQUESTS ||
                        reply.status >= HTTP_FIRST_SERVER_ERROR;
    return is_transient ? INGEST_UNAVAILABLE : INGEST_DENIED;
}

static unsigned retries_after(const struct ingest_client *client, struct http_reply reply)
{
    if (reply.status == HTTP_UNPROCESSABLE && !is_too_large(reply))
        return MIN(client->retries, MOST_RETRIES_IF_UNPROCESSABLE);
    return result_of(reply) == INGEST_UNAVAILABLE ? client->retries : 0;
}

static const char *reason_for(struct http_reply reply)
{
    if (!reply.status)
        return reply.text;
    const char *advice = "";
    if (reply.status == HTTP_UNAUTHORIZED || reply.status == HTTP_FORBIDDEN)
        advice = "; check " USER_VARIABLE ", " PASSWORD_VARIABLE " and " TENANT_VARIABLE;
    else if (result_of(reply) == INGEST_DENIED)
        advice = "; check the URL";
    return name_printf("HTTP %ld%s%s%s%s", reply.status, *reply.text ? " (" : "",
                       text_cut(reply.text, REASON_COLUMNS), *reply.text ? ")" : "", advice);
}

/* With jitter, so that a fleet does not come back all at once. */
static double backoff_seconds(unsigned failures)
{
    const double jitter = 0.25;
    return fmin(FIRST_PAUSE_SECONDS * exp2(failures), LONGEST_PAUSE_SECONDS) *
           g_random_double_range(1 - jitter, 1 + jitter);
}

enum ingest_result ingest_post(struct ingest_client *client, const char *series, double from,
                               double until, GBytes *profile)
{
    g_autofree char *name = g_uri_escape_string(series, NULL, false);
    g_autofree char *url = g_strdup_printf("%s?name=%s&from=%.0f&until=%.0f&format=pprof",
                                           client->url, name, floor(from), ceil(until));
    g_autoptr(GBytes) body = encoder_gzip(profile);
    for (unsigned failures = 0;; failures++) {
        g_usleep((gulong)(fmax(client->next_request_at - clock_seconds(), 0) * G_USEC_PER_SEC));
        struct http_reply reply = http_post(client->http, url, body);
        client->next_request_at =
            clock_seconds() + (double)g_bytes_get_size(profile) / BYTES_PER_SECOND;
        if (result_of(reply) != INGEST_ACCEPTED)
            client->reason = reason_for(reply);
        if (failures >= retries_after(client, reply))
            return result_of(reply);
        client->next_request_at += backoff_seconds(failures);
    }
}

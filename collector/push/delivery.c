#include "push/delivery.h"

#include "base/name.h"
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

bool courier_init(struct courier *courier, const char *url, unsigned retries, GError **error)
{
    if (setting(PASSWORD_VARIABLE) && !setting(USER_VARIABLE))
        return fail(error, PASSWORD_VARIABLE " is set, but " USER_VARIABLE " is not. Set both.");
    if (!check_url(url, error) || !(courier->http = http_create(error)))
        return false;
    size_t length = strlen(url);
    while (url[length - 1] == '/')
        length--;
    g_autofree char *base = g_strndup(url, length);
    courier->ingest_url =
        g_strconcat(base, g_str_has_suffix(base, "/ingest") ? "" : "/ingest", NULL);
    courier->retries = retries;

    http_add_header(courier->http, "Content-Type", "application/octet-stream");
    if (setting(USER_VARIABLE))
        http_set_login(courier->http, setting(USER_VARIABLE), setting(PASSWORD_VARIABLE) ?: "");
    if (setting(TENANT_VARIABLE))
        http_add_header(courier->http, "X-Scope-OrgID", setting(TENANT_VARIABLE));
    return true;
}

void courier_deinit(struct courier *courier)
{
    http_destroy(courier->http);
    g_free(courier->ingest_url);
}

static enum delivery_result result_of(struct http_reply reply)
{
    if (!reply.status)
        return reply.is_hopeless ? DELIVERY_DENIED : DELIVERY_UNAVAILABLE;
    if (reply.status >= HTTP_OK && reply.status < HTTP_FIRST_REDIRECTION)
        return DELIVERY_ACCEPTED;
    if (reply.status == HTTP_TOO_LARGE)
        return DELIVERY_TOO_LARGE;
    if (reply.status == HTTP_BAD_REQUEST || reply.status == HTTP_UNPROCESSABLE)
        return DELIVERY_REFUSED;
    bool may_pass = reply.status == HTTP_TIMEOUT || reply.status == HTTP_TOO_MANY_REQUESTS ||
                    reply.status >= HTTP_FIRST_SERVER_ERROR;
    return may_pass ? DELIVERY_UNAVAILABLE : DELIVERY_DENIED;
}

static unsigned retries_after(const struct courier *courier, struct http_reply reply)
{
    if (reply.status == HTTP_UNPROCESSABLE)
        return MIN(courier->retries, MOST_RETRIES_IF_UNPROCESSABLE);
    return result_of(reply) == DELIVERY_UNAVAILABLE ? courier->retries : 0;
}

static const char *reason_for(struct http_reply reply)
{
    if (!reply.status)
        return reply.text;
    const char *advice = "";
    if (reply.status == HTTP_UNAUTHORIZED || reply.status == HTTP_FORBIDDEN)
        advice = "; check " USER_VARIABLE ", " PASSWORD_VARIABLE " and " TENANT_VARIABLE;
    else if (result_of(reply) == DELIVERY_DENIED)
        advice = "; check the URL";
    return name_printf("HTTP %ld%s%s%s%s", reply.status, *reply.text ? " (" : "", reply.text,
                       *reply.text ? ")" : "", advice);
}

static struct http_reply post_when_rested(struct courier *courier, const char *url, GBytes *body,
                                          size_t size)
{
    gint64 now = g_get_monotonic_time();
    if (courier->rested_at > now)
        g_usleep(courier->rested_at - now);
    struct http_reply reply = http_post(courier->http, url, body);
    courier->rested_at =
        g_get_monotonic_time() + (gint64)((double)size / BYTES_PER_SECOND * G_USEC_PER_SEC);
    return reply;
}

/* The pause varies, so that a fleet does not come back all at once. */
static void back_off(struct courier *courier, unsigned failures)
{
    const double spread = 0.25;
    double seconds = fmin(FIRST_PAUSE_SECONDS * exp2(failures), LONGEST_PAUSE_SECONDS);
    courier->rested_at +=
        (gint64)(seconds * g_random_double_range(1 - spread, 1 + spread) * G_USEC_PER_SEC);
}

enum delivery_result courier_deliver(struct courier *courier, const struct parcel *parcel,
                                     const char **reason)
{
    g_autofree char *name = g_uri_escape_string(parcel->series, NULL, false);
    g_autofree char *url =
        g_strdup_printf("%s?name=%s&from=%.0f&until=%.0f&format=pprof", courier->ingest_url, name,
                        floor(parcel->from), ceil(parcel->until));
    g_autoptr(GBytes) body = encoder_gzip(parcel->profile);
    for (unsigned failures = 0;; failures++) {
        struct http_reply reply =
            post_when_rested(courier, url, body, g_bytes_get_size(parcel->profile));
        if (failures >= retries_after(courier, reply)) {
            *reason = reason_for(reply);
            return result_of(reply);
        }
        back_off(courier, failures);
    }
}

#include "render/html/file.h"

#include <glib.h>

enum {
    DIGITS = 7,
    SHA256_BYTES = 32,
};

static const unsigned char style[] = {
#include "page_style.inc"
    0};

static const unsigned char script[] = {
#include "page_script.inc"
    0};

/* As a Content-Security-Policy names the one inline style or script that it allows. */
static char *policy_hash(const unsigned char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[SHA256_BYTES];
    size_t size = sizeof digest;
    g_checksum_update(checksum, text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* Without a "<", no name can end the element or open a comment. JSON has it only in strings. */
static int write_escaped(const char *json, size_t size, void *out)
{
    for (const char *at = json; at < json + size; at++) {
        if (*at == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(*at, out);
    }
    return 0;
}

void html_document_write(const json_t *content, FILE *out)
{
    g_autofree char *style_hash = policy_hash(style), *script_hash = policy_hash(script);
    fprintf(out,
            "<!doctype html>\n"
            "<html lang=\"en\">\n"
            "<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "img-src data:; style-src 'sha256-%s'; script-src 'sha256-%s'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta name=\"generator\" content=\"shiftprof " SHIFTPROF_VERSION "\">\n"
            "<title>shiftprof</title>\n"
            "<link rel=\"icon\" href=\"data:,\">\n"
            "<style>%s</style>\n"
            "<body>\n"
            "<noscript>This report is drawn by a script. Save it, and open it in a browser that "
            "runs scripts.</noscript>\n"
            "<script type=\"application/json\" id=\"content\">",
            style_hash, script_hash, style);
    json_dump_callback(content, write_escaped, out, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
    fprintf(out, "</script>\n<script type=\"module\">%s</script>\n</html>\n", script);
}

#include "input/import/content.h"

#include "input/import/bounds.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define ZLIB_CONST
#include <zlib.h>

#define MAGIC(literal) literal, sizeof(literal) - 1

enum {
    CHUNK_BYTES = 64 * 1024,
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
};

static bool starts_with(const void *data, size_t size, const char *magic, size_t length)
{
    return size >= length && memcmp(data, magic, length) == 0;
}

static GBytes *read_all(FILE *file, const char *path, GError **error)
{
    struct stat status;
    bool too_large = fstat(fileno(file), &status) == 0 && status.st_size > IMPORT_MAX_BYTES;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    guint8 chunk[CHUNK_BYTES];
    while (!too_large && !feof(file) && !ferror(file)) {
        size_t count = fread(chunk, 1, sizeof chunk, file);
        too_large = bytes->len + count > IMPORT_MAX_BYTES;
        g_byte_array_append(bytes, chunk, too_large ? 0 : count);
    }
    if (ferror(file))
        fail(error, "cannot read %s: %s.", path, g_strerror(errno));
    else if (too_large)
        fail(error, "%s is larger than %d MiB, the most that is imported. Profile a shorter time.",
             path, IMPORT_MAX_BYTES / MEBIBYTE);
    else
        return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    return NULL;
}

/* Returns zlib's last status. Files may be several gzip streams, one after another. */
static int inflate_all(z_stream *stream, GByteArray *out)
{
    int status = Z_OK;
    while (status == Z_OK && out->len <= IMPORT_MAX_INFLATED_BYTES) {
        guint8 chunk[CHUNK_BYTES];
        stream->next_out = chunk;
        stream->avail_out = sizeof chunk;
        status = inflate(stream, Z_NO_FLUSH);
        g_byte_array_append(out, chunk, sizeof chunk - stream->avail_out);
        if (status == Z_STREAM_END &&
            starts_with(stream->next_in, stream->avail_in, MAGIC("\x1f\x8b")))
            status = inflateReset(stream);
    }
    return status;
}

static GBytes *gunzip(const guint8 *data, size_t size, const char *path, GError **error)
{
    z_stream stream = {.next_in = data, .avail_in = (uInt)size};
    g_autoptr(GByteArray) out = g_byte_array_new();
    int status = inflateInit2(&stream, GZIP_WINDOW_BITS);
    if (status == Z_OK)
        status = inflate_all(&stream, out);
    inflateEnd(&stream);
    if (out->len > IMPORT_MAX_INFLATED_BYTES)
        fail(error,
             "%s inflates to more than %d MiB, the limit for a compressed file. If you "
             "trust it, gunzip it first.",
             path, IMPORT_MAX_INFLATED_BYTES / MEBIBYTE);
    else if (status != Z_STREAM_END)
        fail(error, "%s: its gzip data is %s. Copy the file again.", path,
             status == Z_BUF_ERROR ? "cut short" : "damaged");
    else
        return g_byte_array_free_to_bytes(g_steal_pointer(&out));
    return NULL;
}

static GBytes *from_utf16(const char *data, size_t size, const char *path, GError **error)
{
    size_t length;
    char *text = g_convert(data, (gssize)size, "UTF-8", "UTF-16", NULL, &length, NULL);
    if (!text)
        fail(error, "%s has the byte-order mark of UTF-16, but is not that. Save it as UTF-8.",
             path);
    return text ? g_bytes_new_take(text, length) : NULL;
}

GBytes *content_decode(GBytes *raw, const char *path, GError **error)
{
    size_t size;
    const guint8 *data = g_bytes_get_data(raw, &size);
    g_autoptr(GBytes) content = starts_with(data, size, MAGIC("\x1f\x8b"))
                                    ? gunzip(data, size, path, error)
                                    : g_bytes_ref(raw);
    if (!content)
        return NULL;
    data = g_bytes_get_data(content, &size);
    if (!size) {
        fail(error, "%s is empty. Check that the profiler which wrote it finished.", path);
        return NULL;
    }
    bool is_utf16 =
        starts_with(data, size, MAGIC("\xff\xfe")) || starts_with(data, size, MAGIC("\xfe\xff"));
    return is_utf16 ? from_utf16((const char *)data, size, path, error) : g_steal_pointer(&content);
}

GBytes *content_read(const char *path, GError **error)
{
    bool is_standard_input = strcmp(path, "-") == 0;
    FILE *file = fopen(is_standard_input ? "/dev/stdin" : path, "rbe");
    if (!file) {
        fail(error, "cannot read %s: %s.", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GBytes) raw = read_all(file, path, error);
    fclose(file);
    return raw ? content_decode(raw, path, error) : NULL;
}

/* Every pprof file has a zero byte: the length of its first string. */
bool content_is_text(GBytes *content)
{
    size_t size;
    const char *data = g_bytes_get_data(content, &size);
    return !memchr(data, '\0', size);
}

#define VIA_PPROF "Convert it with: go tool pprof -proto -output out.pb.gz PROGRAM FILE"
#define UNPACK "Unpack it first."

static const struct {
    const char *magic;
    size_t length;
    const char *kind, *advice;
} foreign_kinds[] = {
    {MAGIC("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"), "a legacy gperftools CPU profile", VIA_PPROF},
    {MAGIC("\0\0\0\0\3\0\0\0\0\0\0\0"), "a legacy gperftools CPU profile", VIA_PPROF},
    {MAGIC("heap profile:"), "a legacy text heap profile", VIA_PPROF},
    {MAGIC("heap_v2/"), "a jemalloc heap profile", "Convert it with: jeprof --collapsed"},
    {MAGIC("--- contention"), "a legacy text contention profile", VIA_PPROF},
    {MAGIC("--- mutex"), "a legacy text contention profile", VIA_PPROF},
    {MAGIC("goroutine profile:"), "a legacy text profile", VIA_PPROF},
    {MAGIC("PERFILE2"), "perf's binary data", "Convert it with: perf script -i FILE > perf.txt"},
    {MAGIC("FLR\0"), "a Java Flight Recorder file", "Convert it to folded stacks with jfrconv."},
    {MAGIC("\177ELF"), "a program, not a profile", "Record it with: shiftprof record -- PROGRAM"},
    {MAGIC("<?xml"), "SVG or XML", "Give the folded stacks that it was drawn from."},
    {MAGIC("<!DOCTYPE"), "a web page", "If it was downloaded, check the address."},
    {MAGIC("<html"), "a web page", "If it was downloaded, check the address."},
    {MAGIC("{\""), "JSON", "Export the profile as pprof or as folded stacks."},
    {MAGIC("{\n"), "JSON", "Export the profile as pprof or as folded stacks."},
    {MAGIC("PK\3\4"), "a zip archive", UNPACK},
    {MAGIC("\x28\xb5\x2f\xfd"), "compressed with zstd", UNPACK},
    {MAGIC("\3757zXZ"), "compressed with xz", UNPACK},
    {MAGIC("BZh9"), "compressed with bzip2", UNPACK},
    {MAGIC("\x1f\x8b"), "compressed twice", "Run gunzip on it once."},
};

bool content_check_kind(GBytes *content, const char *path, GError **error)
{
    size_t size;
    const void *data = g_bytes_get_data(content, &size);
    for (size_t i = 0; i < G_N_ELEMENTS(foreign_kinds); i++)
        if (starts_with(data, size, foreign_kinds[i].magic, foreign_kinds[i].length))
            return fail(error, "%s is %s. %s", path, foreign_kinds[i].kind,
                        foreign_kinds[i].advice);
    return true;
}

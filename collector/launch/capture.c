#include "launch/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TRIM_AFTER_BYTES = 32 << 20,
    CHUNK_SIZE = 64 << 10,
    SHOWN_BYTES = 4096,
    SHOWN_LINES = 20,
};

bool capture_init(struct capture *capture, struct output_patterns patterns, GError **error)
{
    *capture = (struct capture){.file = memfd_create("output", MFD_CLOEXEC)};
    if (capture->file < 0)
        return fail(error, "cannot capture a command's output: %s.", g_strerror(errno));
    /* Processes that share the file must not write over one another. */
    fcntl(capture->file, F_SETFL, O_APPEND);
    output_reader_init(&capture->reader, patterns);
    return true;
}

void capture_deinit(struct capture *capture)
{
    output_reader_deinit(&capture->reader);
    close(capture->file);
}

static off_t output_size(const struct capture *capture)
{
    struct stat status;
    return fstat(capture->file, &status) == 0 ? status.st_size : 0;
}

static void search_up_to(struct capture *capture, off_t end)
{
    char chunk[CHUNK_SIZE];
    while (output_patterns_exist(capture->reader.patterns) && capture->searched < end) {
        ssize_t length = pread(capture->file, chunk, MIN(CHUNK_SIZE, end - capture->searched),
                               capture->searched);
        if (length <= 0)
            break;
        output_reader_feed(&capture->reader, chunk, length);
        capture->searched += length;
    }
    capture->searched = end;
}

void capture_trim(struct capture *capture)
{
    off_t size = output_size(capture);
    if (size - capture->searched < TRIM_AFTER_BYTES)
        return;
    search_up_to(capture, size);
    fallocate(capture->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, size - SHOWN_BYTES);
}

struct output_figures capture_figures(struct capture *capture)
{
    search_up_to(capture, output_size(capture));
    return output_reader_result(&capture->reader);
}

char *capture_describe(const struct capture *capture)
{
    char tail[SHOWN_BYTES];
    off_t from = MAX(output_size(capture) - SHOWN_BYTES, 0);
    ssize_t length = pread(capture->file, tail, sizeof tail, from);
    g_autoptr(GString) valid = g_string_new(NULL);
    for (ssize_t i = 0; i < length; i++)
        if (tail[i] && tail[i] != '\r')
            g_string_append_c(valid, tail[i] == '\t' ? ' ' : tail[i]);
    if (!*g_strchomp(valid->str))
        return g_strdup("It printed nothing.");

    g_auto(GStrv) lines = g_strsplit(valid->str, "\n", -1);
    unsigned count = g_strv_length(lines), first = count > SHOWN_LINES ? count - SHOWN_LINES : 0;
    g_autofree char *shown = g_strjoinv("\n    ", lines + first);
    return g_strdup_printf("Its output%s:\n    %s", from || first ? " ended" : "", shown);
}

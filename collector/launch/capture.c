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

bool capture_init(struct capture *capture, GRegex *work_pattern, GError **error)
{
    *capture = (struct capture){.file = memfd_create("output", MFD_CLOEXEC)};
    if (capture->file < 0)
        return fail(error, "cannot capture a command's output: %s.", g_strerror(errno));
    /* Processes that share the file must not write over one another. */
    fcntl(capture->file, F_SETFL, O_APPEND);
    work_finder_init(&capture->finder, work_pattern);
    return true;
}

void capture_deinit(struct capture *capture)
{
    work_finder_deinit(&capture->finder);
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
    while (capture->finder.pattern && capture->searched < end) {
        ssize_t length = pread(capture->file, chunk, MIN(CHUNK_SIZE, end - capture->searched),
                               capture->searched);
        if (length <= 0)
            break;
        work_finder_feed(&capture->finder, chunk, length);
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

double capture_work(struct capture *capture)
{
    search_up_to(capture, output_size(capture));
    return work_finder_result(&capture->finder);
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

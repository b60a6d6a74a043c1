#include "symbols/fetch.h"

#include "base/name.h"
#include "base/progress.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <unistd.h>

/* libdebuginfod brings libcurl with it, which would slow the start of every command. */
static struct {
    void *client;
    int (*find[FETCHED_KIND_COUNT])(void *client, const char *id, int id_size, char **path);
    const char *failure;
    struct progress progress;
    const char *activity;
} session;

static int show_progress(G_GNUC_UNUSED void *client, long done, long size)
{
    progress_show(&session.progress, session.activity, size > 0 ? (double)done / (double)size : NAN,
                  NAN);
    return 0;
}

static void begin_session(void)
{
    void *library = dlopen("libdebuginfod.so.1", RTLD_NOW);
    if (!library) {
        session.failure =
            "its library is missing. Install libdebuginfod1, or elfutils-debuginfod-client";
        return;
    }
    void *(*begin)(void) = dlsym(library, "debuginfod_begin");
    void (*on_progress)(void *, __typeof__(show_progress)) =
        dlsym(library, "debuginfod_set_progressfn");
    session.find[FETCH_DEBUG_FILE] = dlsym(library, "debuginfod_find_debuginfo");
    session.find[FETCH_MODULE] = dlsym(library, "debuginfod_find_executable");
    session.progress = progress_open();
    if ((session.client = begin()))
        on_progress(session.client, show_progress);
    else
        session.failure = "its library did not start";
}

char *fetch_file(enum fetched_kind kind, const char *build_id, const char *name)
{
    if (session.failure || !*(g_getenv("DEBUGINFOD_URLS") ?: ""))
        return NULL;
    if (!session.client)
        begin_session();
    if (!session.client)
        return NULL;
    session.activity = name_printf("Fetching names for %s", name);
    char *path = NULL;
    int result = session.find[kind](session.client, build_id, 0, &path);
    progress_clear(&session.progress);
    if (result >= 0) {
        close(result);
        return path;
    }
    /* A server that is down would cost a timeout for each module. EFBIG is the user's own limit. */
    if (result != -ENOENT && result != -EFBIG)
        session.failure = g_strerror(-result);
    return NULL;
}

const char *fetch_failure(void)
{
    return session.failure;
}

#include "launch/agent_path.h"

#include "base/name.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define AGENT_FILE "libshiftprof.so"

/* The loader splits LD_PRELOAD at spaces and colons, and has no quoting. Such a directory is
 * reached through a descriptor that stays open for as long as the collector runs. */
static const char *preloadable_path(const char *directory, const char *path, GError **error)
{
    if (!strpbrk(directory, " :"))
        return name_intern_raw(path);
    int descriptor = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0)
        return name_printf("/proc/%d/fd/%d/" AGENT_FILE, getpid(), descriptor);
    fail(error, "cannot open %s: %s.", directory, g_strerror(errno));
    return NULL;
}

const char *agent_path_find(GError **error)
{
    static const char *const places[] = {
        ".",
        "../lib",
#ifdef LIBDIR
        LIBDIR,
#endif
    };
    g_autofree char *collector = g_file_read_link("/proc/self/exe", error);
    if (!collector)
        return NULL;
    g_autofree char *home = g_path_get_dirname(collector);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *directory = g_canonicalize_filename(places[i], home);
        g_autofree char *path = g_build_filename(directory, AGENT_FILE, NULL);
        if (access(path, R_OK) == 0)
            return preloadable_path(directory, path, error);
    }
    fail(error,
         "cannot find " AGENT_FILE " in %s or in its ../lib. Put it there, or run `make install`.",
         home);
    return NULL;
}

#include "push/watch.h"

#include "base/each.h"

#include <signal.h>
#include <string.h>

enum {
    CHECK_MICROSECONDS = 200 * 1000
};

static volatile sig_atomic_t interrupted;

static void note_interruption(G_GNUC_UNUSED int signal)
{
    interrupted = true;
}

void watch_catch_signals(void)
{
    struct sigaction action = {.sa_handler = note_interruption,
                               .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool watch_was_interrupted(void)
{
    return interrupted;
}

/* kill(pid, 0) would take a zombie for the living. */
static bool is_alive(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
    g_autofree char *text = NULL;
    const char *after_name =
        g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    return after_name && !g_str_has_prefix(after_name, ") Z");
}

bool watch_is_running(const struct profile *profile)
{
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct process, process, run->processes)
            if (!process->complete && is_alive(process->pid))
                return true;
    return false;
}

void watch_wait(const struct profile *profile, double seconds, bool until_it_stops)
{
    gint64 end = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    for (gint64 left; !interrupted && (left = end - g_get_monotonic_time()) > 0;) {
        if (until_it_stops && !watch_is_running(profile))
            return;
        g_usleep(MIN(left, CHECK_MICROSECONDS));
    }
}

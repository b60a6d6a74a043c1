#include "launch/process_tree.h"

#include "base/each.h"
#include "base/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* /proc/PID/stat begins "PID (NAME) STATE PARENT GROUP SESSION". The name may hold anything. */
static bool read_status(const char *directory, struct process_status *status)
{
    g_autofree char *path = g_build_filename(directory, "stat", NULL), *text = NULL;
    char *at = NULL;
    if (!g_ascii_isdigit(directory[strlen("/proc/")]) ||
        !g_file_get_contents(path, &text, NULL, NULL) || !(at = strrchr(text, ')')))
        return false;
    status->pid = (int)strtol(text, NULL, 10);
    status->is_zombie = g_str_has_prefix(at, ") Z");
    status->parent = (int)strtol(at + strlen(") S"), &at, 10);
    status->group = (int)strtol(at, &at, 10);
    status->session = (int)strtol(at, NULL, 10);
    return true;
}

GArray *process_tree_all(void)
{
    GArray *all = g_array_new(false, false, sizeof(struct process_status));
    g_autoptr(GPtrArray) directories = directory_list("/proc", "*");
    struct process_status status;
    FOR_EACH (char, directory, directories)
        if (read_status(directory, &status))
            g_array_append_val(all, status);
    return all;
}

/* Reads all of /proc, because the kernel's list of children is an option that not all builds
 * have. With no children, which is usual, there is no need. */
GArray *process_tree_descendants(void)
{
    GArray *descendants = g_array_new(false, false, sizeof(struct process_status));
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0)
        return descendants;
    g_autoptr(GArray) all = process_tree_all();
    g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
    g_hash_table_add(pids, GINT_TO_POINTER(getpid()));
    /* Parents come first unless process ids have wrapped, so this seldom takes over two passes. */
    for (unsigned known = 0; known < g_hash_table_size(pids);) {
        known = g_hash_table_size(pids);
        FOR_EACH_ITEM (struct process_status, process, all)
            if (g_hash_table_contains(pids, GINT_TO_POINTER(process->parent)) &&
                g_hash_table_add(pids, GINT_TO_POINTER(process->pid)))
                g_array_append_vals(descendants, process, 1);
    }
    return descendants;
}

static char *read_proc(int pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

struct counters process_counters(int pid)
{
    /* As proc(5) numbers the fields of stat. A count of the children's follows each of its own. */
    enum {
        FIRST_AFTER_NAME = 3,
        MINOR_FAULTS = 10,
        MAJOR_FAULTS = 12,
        CHILDREN_TICKS = 16,
        FIELDS = 18
    };
    struct counters counters = counters_unknown();
    g_autofree char *stat = read_proc(pid, "stat"), *status = read_proc(pid, "status");
    const char *name_end = strrchr(stat, ')'), *peak = strstr(status, "VmHWM:");
    g_auto(GStrv) words = g_strsplit(name_end ? name_end + strlen(") ") : "", " ", -1);
    clockid_t clock;
    struct timespec own;
    if (g_strv_length(words) < FIELDS || clock_getcpuclockid(pid, &clock) != 0 ||
        clock_gettime(clock, &own) != 0)
        return counters;
    double fields[FIELDS];
    for (unsigned i = FIRST_AFTER_NAME; i < FIELDS; i++)
        fields[i] = strtod(words[i - FIRST_AFTER_NAME], NULL);
    counters.cpu =
        (double)own.tv_sec + (double)own.tv_nsec / 1e9 +
        (fields[CHILDREN_TICKS] + fields[CHILDREN_TICKS + 1]) / (double)sysconf(_SC_CLK_TCK);
    counters.minor_faults = fields[MINOR_FAULTS] + fields[MINOR_FAULTS + 1];
    counters.major_faults = fields[MAJOR_FAULTS] + fields[MAJOR_FAULTS + 1];
    if (peak)
        counters.peak_rss = 1024 * strtod(peak + strlen("VmHWM:"), NULL);
    return counters;
}

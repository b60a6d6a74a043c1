#include "launch/process_tree.h"

#include "base/each.h"
#include "base/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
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

/* Reads all of /proc, because the kernel's list of children is an option that not all builds
 * have. With no children, which is usual, there is no need. */
GArray *process_tree_descendants(void)
{
    GArray *descendants = g_array_new(false, false, sizeof(struct process_status));
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0)
        return descendants;
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct process_status));
    g_autoptr(GPtrArray) directories = directory_list("/proc", "*");
    struct process_status status;
    FOR_EACH (char, directory, directories)
        if (read_status(directory, &status))
            g_array_append_val(all, status);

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

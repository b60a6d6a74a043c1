#include "launch/process_tree.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct relation {
    pid_t pid, parent;
    bool has_ended;
};

static bool read_relation(const char *pid, struct relation *relation)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid), *status = NULL;
    if (!g_ascii_isdigit(*pid) || !g_file_get_contents(path, &status, NULL, NULL))
        return false;
    const char *after_name = strrchr(status, ')');
    if (!after_name)
        return false;
    *relation = (struct relation){
        .pid = (pid_t)strtol(pid, NULL, 10),
        .parent = (pid_t)strtol(after_name + strlen(") S "), NULL, 10),
        .has_ended = g_str_has_prefix(after_name, ") Z"),
    };
    return true;
}

/* Reads all of /proc, because the kernel's list of children is an option that not all builds
 * have. With no children, which is usual, there is no need. */
static GArray *read_relations(void)
{
    GArray *relations = g_array_new(FALSE, FALSE, sizeof(struct relation));
    siginfo_t unused;
    if (waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) != 0)
        return relations;
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    struct relation relation;
    for (const char *name; processes && (name = g_dir_read_name(processes));)
        if (read_relation(name, &relation))
            g_array_append_val(relations, relation);
    return relations;
}

GArray *process_tree_children(void)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autoptr(GArray) relations = read_relations();
    pid_t self = getpid();
    for (unsigned i = 0; i < relations->len; i++) {
        struct relation relation = g_array_index(relations, struct relation, i);
        if (relation.parent == self)
            g_array_append_val(children, relation.pid);
    }
    return children;
}

GArray *process_tree_descendants(void)
{
    GArray *descendants = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autoptr(GArray) relations = read_relations();
    g_autoptr(GHashTable) family = g_hash_table_new(NULL, NULL);
    g_hash_table_add(family, GINT_TO_POINTER(getpid()));
    /* Parents come first unless process ids have wrapped, so this seldom takes over two passes. */
    for (unsigned known = 0; known < g_hash_table_size(family);) {
        known = g_hash_table_size(family);
        for (unsigned i = 0; i < relations->len; i++) {
            struct relation relation = g_array_index(relations, struct relation, i);
            if (g_hash_table_contains(family, GINT_TO_POINTER(relation.parent)) &&
                g_hash_table_add(family, GINT_TO_POINTER(relation.pid)) && !relation.has_ended)
                g_array_append_val(descendants, relation.pid);
        }
    }
    return descendants;
}

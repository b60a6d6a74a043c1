#include "experiment/file_watch.h"

#include "base/each.h"
#include "base/file.h"
#include "base/name.h"

#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

enum {
    MOST_DIRECTORIES = 1000, /* nearest first: a user has only so many watches */
    WRITES = IN_CLOSE_WRITE | IN_CREATE | IN_MOVED_TO | IN_DELETE,
    USES = WRITES | IN_OPEN,
};

static void watch_directory(struct file_watch *watch, const char *path)
{
    int descriptor = g_str_has_prefix(path, "/dev")
                         ? -1
                         : inotify_add_watch(watch->inotify, path, USES | IN_ONLYDIR);
    if (descriptor >= 0)
        g_hash_table_insert(watch->directories, GINT_TO_POINTER(descriptor), g_strdup(path));
}

static void watch_tree(struct file_watch *watch, const char *root, const char *excluded)
{
    g_autoptr(GPtrArray) tree = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(tree, g_strdup(root));
    for (unsigned i = 0; i < tree->len && tree->len < MOST_DIRECTORIES; i++) {
        g_autoptr(GPtrArray) entries = directory_list(tree->pdata[i], "*");
        FOR_EACH (char, path, entries) {
            struct stat status;
            if (tree->len < MOST_DIRECTORIES && strcmp(path, excluded) != 0 &&
                !g_str_has_suffix(path, "/.git") && lstat(path, &status) == 0 &&
                S_ISDIR(status.st_mode))
                g_ptr_array_add(tree, g_strdup(path));
        }
    }
    FOR_EACH (char, path, tree)
        watch_directory(watch, path);
}

static void watch_named(struct file_watch *watch, const char *command, const char *root)
{
    g_auto(GStrv) words = g_strsplit_set(command, " \t\n'\"=<>|&;", -1);
    for (char **word = words; *word; word++) {
        if (!strchr(*word, '/'))
            continue;
        g_autofree char *path = g_canonicalize_filename(*word, root);
        g_autofree char *parent = g_path_get_dirname(path);
        watch_directory(watch, path);
        watch_directory(watch, parent);
    }
}

void file_watch_start(struct file_watch *watch, const struct side_commands *side,
                      const char *excluded)
{
    *watch = (struct file_watch){
        .inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
        .directories = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_autofree char *root = g_canonicalize_filename(side->directory ?: ".", NULL);
    g_autofree char *whole_excluded = g_canonicalize_filename(excluded, NULL);
    watch_tree(watch, root, whole_excluded);
    watch_named(watch, side->command, root);
}

static unsigned events_of(const struct file_watch *watch, const char *path)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(watch->files, path));
}

void file_watch_stop(struct file_watch *watch)
{
    _Alignas(struct inotify_event) char buffer[1 << 16];
    for (ssize_t length; (length = read(watch->inotify, buffer, sizeof buffer)) > 0;)
        for (const char *at = buffer; at < buffer + length;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            const char *directory =
                g_hash_table_lookup(watch->directories, GINT_TO_POINTER(event->wd));
            at += sizeof *event + event->len;
            if (!directory || !event->len)
                continue;
            char *path = g_build_filename(directory, event->name, NULL);
            unsigned events = events_of(watch, path) | event->mask;
            g_hash_table_insert(watch->files, path, GUINT_TO_POINTER(events));
        }
    fd_close(&watch->inotify);
}

void file_watch_deinit(struct file_watch *watch)
{
    g_clear_pointer(&watch->directories, g_hash_table_unref);
    g_clear_pointer(&watch->files, g_hash_table_unref);
}

const char *file_watch_find_shared(const struct file_watch *a, const struct file_watch *b)
{
    const char *first = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, a->files);
    for (void *path, *events; g_hash_table_iter_next(&each, &path, &events);) {
        unsigned others = events_of(b, path);
        if (others && ((others | GPOINTER_TO_UINT(events)) & WRITES) &&
            (!first || strcmp(path, first) < 0))
            first = path;
    }
    return name_intern(first);
}

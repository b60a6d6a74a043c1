/* Notices which files a command uses, so that the sides of a duet do not share one by accident. It
 * watches the tree that the command runs in, and the directories that its words name. */
#pragma once

#include "launch/trial.h"

struct file_watch {
    int inotify;
    GHashTable *directories; /* a watch's descriptor to its path */
    GHashTable *files;       /* a path to the inotify events that it had */
};

/* Nothing under `excluded` is watched. If inotify is refused, nothing is noticed. */
void file_watch_start(struct file_watch *watch, const struct side_commands *side,
                      const char *excluded);
void file_watch_stop(struct file_watch *watch);
void file_watch_deinit(struct file_watch *watch);

/* Of two that were stopped: a file that one side wrote and the other used, or NULL. */
const char *file_watch_find_shared(const struct file_watch *a, const struct file_watch *b);

#include "launch/git_state.h"

#include "base/name.h"

#include <string.h>

#define COMMIT_HEADER "# branch.oid "

void git_state_read(struct launch_notes *notes, const char *directory)
{
    char *words[] = {"git",      "--no-optional-locks",  "status", "--porcelain=v2",
                     "--branch", "--untracked-files=no", NULL};
    g_autofree char *output = NULL;
    int status = 0;
    if (!g_spawn_sync(directory, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                      NULL, NULL, &output, NULL, &status, NULL) ||
        status != 0)
        return;
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        if (**line != '#')
            notes->dirty = true;
        else if (g_str_has_prefix(*line, COMMIT_HEADER) && !g_str_has_suffix(*line, "(initial)"))
            notes->commit = name_intern(*line + strlen(COMMIT_HEADER));
    }
}

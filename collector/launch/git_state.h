/* The version of the source in a directory, or with NULL in the current one. */
#pragma once

#include "input/launch_notes.h"

/* Sets `commit` and `dirty`, unless there is no git or no work tree. Files that git does not
 * track, such as recordings, do not make a tree dirty. */
void git_state_read(struct launch_notes *notes, const char *directory);

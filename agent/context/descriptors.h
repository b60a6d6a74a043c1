/* What each file descriptor is, asked of the kernel once and kept until it is closed. */
#pragma once

#include "base/basics.h"

#include <shiftprof_dump.h>

struct descriptor {
    dump_ref name;
    bool is_channel;     /* a socket, pipe or terminal */
    bool is_synchronous; /* O_SYNC or O_DSYNC */
};

/* Files that are synced have the first claim on the room for names. */
struct descriptor descriptors_describe(int fd, bool is_being_synced);

/* A file's name in the dump. Past a few hundred names, all new ones are "[other files]". */
dump_ref descriptors_store_name(const char *path, bool is_being_synced);

/* `path` is NULL if it is relative to another descriptor. */
void descriptors_note_open(int fd, const char *path);

void descriptors_forget(int fd);
void descriptors_forget_all(void);

/* For a new dump. */
void descriptors_forget_names(void);

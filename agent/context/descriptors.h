/* What each file descriptor is, asked of the kernel once and kept until it is closed. */
#pragma once

#include "base/basics.h"

#include <shiftprof_dump.h>

enum {
    DESCRIPTORS_TABLE_SIZE = 8192,
    DESCRIPTOR_FD_BITS = 28,
};

/* One word, so that threads share it without a lock. */
union descriptor {
    struct {
        uint64_t name : 32;          /* a dump_ref */
        uint64_t is_channel : 1;     /* a socket, pipe or terminal */
        uint64_t is_synchronous : 1; /* O_SYNC or O_DSYNC */
        uint64_t has_flags : 1;      /* `is_synchronous` is known */
        uint64_t is_examined : 1;    /* all of it is */
        uint64_t fd_plus_one : DESCRIPTOR_FD_BITS;
    };
    uint64_t word;
};

INTERNAL uint64_t descriptors_table[DESCRIPTORS_TABLE_SIZE];

/* Files that are synced have the first claim on the room for names. */
union descriptor descriptors_describe(int fd, bool is_being_synced);

/* A number that is the same for descriptors with the same description, provided that it is `fd`'s.
 */
static inline uint64_t descriptor_fingerprint(union descriptor descriptor, int fd)
{
    return descriptor.word ^ (uint64_t)((unsigned)fd + 1) << (64 - DESCRIPTOR_FD_BITS);
}

/* What is known without asking the kernel. It may be another descriptor's. */
static inline union descriptor descriptors_peek(int fd)
{
    return (union descriptor){.word =
                                  LOAD(descriptors_table[(unsigned)fd % DESCRIPTORS_TABLE_SIZE])};
}

/* The same, but all zeros unless it is `fd`'s. */
static inline union descriptor descriptors_known(int fd)
{
    union descriptor entry = descriptors_peek(fd);
    return entry.fd_plus_one == (unsigned)fd + 1 ? entry : (union descriptor){.word = 0};
}

/* Whether writes to `fd` are known to be ordinary ones, not O_SYNC or O_DSYNC. */
static inline bool descriptors_is_known_buffered(int fd)
{
    union descriptor known = descriptors_known(fd);
    return known.has_flags && !known.is_synchronous;
}

/* A file's name in the dump. Past a few hundred names, all new ones are "[other files]". `likely`
 * is a name to try first, or 0. */
dump_ref descriptors_store_name(const char *path, dump_ref likely);

/* `name` is what descriptors_store_name gave, or 0 if the path is relative to another descriptor.
 */
void descriptors_note_open(int fd, dump_ref name, int flags);

void descriptors_forget(int fd);
void descriptors_forget_all(void);

/* For a new dump. */
void descriptors_forget_names(void);

/* Samples one thread: is it blocked outside a timed call, and if so, where? */
#pragma once

#include "watch/watch_file.h"

/* One round of sampling. A thread that is found blocked is taken to have been so for all of it. */
struct tick {
    uint64_t now_ns, length_ns;
};

/* What the threads of a process share. */
struct watched_process {
    const char *dump_name;
    struct watch_image image;
    struct address_space space; /* opened when a thread is first found blocked */
};

enum proc_file {
    PROC_SYSCALL,
    PROC_WCHAN,
    PROC_SCHEDSTAT,
    PROC_FILES
};

struct thread_watch {
    const volatile struct dump_thread *record; /* in the live dump */
    dump_ref ref;
    uint32_t tid;
    int files[PROC_FILES];
    GHashTable *sites; /* for a stack pointer and a pc, the site last confirmed there */

    /* The wait that it was last seen in. It is still in it while `schedstat` stays the same. */
    dump_ref site;
    char schedstat[64];
    uint64_t blocked_since_ns, counted_until_ns;
};

struct thread_watch *thread_watch_create(const volatile struct dump_thread *record, dump_ref ref);
void thread_watch_destroy(void *watch);

/* Returns false, with errno set, if the thread cannot be looked at. */
bool thread_watch_sample(struct thread_watch *watch, struct watched_process *process,
                         struct tick tick);

/* For when the watch ends: counts the wait that it was last seen in, up to the tick. */
void thread_watch_finish(struct thread_watch *watch, struct watched_process *process,
                         struct tick tick);

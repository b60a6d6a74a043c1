/* Times the calls that may block. The one in progress is in the dump, and so outlasts a kill. */
#pragma once

#include "libc/calls.h"
#include "record/thread.h"

enum {
    NO_FD = -1
};

/* Small enough for one register. */
struct call_request {
    uint16_t call; /* an enum call */
    uint8_t state;
    bool writes; /* so counts as fsync on a descriptor opened for synchronous writes */
    int fd;
};

/* One thread's. */
struct timed_calls {
    uint64_t serial; /* of the call in progress, or 0 */
    uint64_t last_serial;
    uint64_t start_ns;
    uint64_t cpu_ns; /* of the samples that fell in it */
    struct dump_calls *site;
    struct cached_path *cached;
    uintptr_t object;
    bool was_walked;
    struct dump_calls_key key;

    /* A lock that the thread waited long for, and still holds; or 0. */
    uintptr_t long_awaited_lock;
    uint64_t acquired_ns, awaited_ns;
};

/* Leaves the agent, which the caller has entered. `object` is the lock, condition variable,
 * semaphore or futex, or NULL. Returns the call's serial number, or 0 if it is not being timed. */
uint64_t timed_calls_begin(struct timed_calls *calls, struct thread *thread,
                           struct call_request request, struct caller caller,
                           const volatile void *object);

/* `was_woken`: by a peer, not by a time limit. `path`: of the file concerned, or NULL. */
void timed_calls_end(struct timed_calls *calls, struct thread *thread, bool was_woken,
                     const char *path);

/* Ends a wrapped call that was left by longjmp, an exception or cancellation. */
void timed_calls_abandon(struct timed_calls *calls, struct thread *thread);

/* Names the calling thread as the one that is about to end the waits on `object`. */
void timed_calls_note_release(struct timed_calls *calls, struct thread *thread, uintptr_t object,
                              struct caller caller, bool is_lock);

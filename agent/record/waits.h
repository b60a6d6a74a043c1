/* Times the calls that may block. The wait in progress is in the dump, and so outlasts a kill. */
#pragma once

#include "record/local.h"
#include "start/process.h"
#include "wrap/calls.h"

struct wait_state {
    uint64_t serial; /* of the wait in progress, or 0 */
    uint64_t start_ns;
    uint64_t cpu_ns; /* of the samples that fell in it */
    uint64_t total_ns, last_serial;
    struct dump_calls_key key;
    struct dump_calls *site;
    struct path_memo *memo;
    uintptr_t object;
    bool was_walked;

    /* A lock that the thread waited long for, and still holds; or 0. */
    uintptr_t long_awaited_lock;
    uint64_t acquired_ns, awaited_ns;
};

enum {
    NO_FD = -1
};

struct wait_request {
    enum call call;
    enum state state;
    struct caller caller;
    int fd;
    bool writes; /* so counts as fsync on a descriptor opened for synchronous writes */
    const volatile void *object; /* the lock, condition variable, semaphore or futex */
};

/* Returns what to pass to waits_end: 0 if the call is not being timed. */
uint64_t waits_begin_wrapped(const struct wait_request *request);
void waits_end_timed(uint64_t wait, bool was_woken, const char *path);

static inline uint64_t waits_begin(const struct wait_request *request)
{
    bool is_wrapped =
        process_wraps(request->state) || (request->writes && process_wraps(STATE_FSYNC));
    return is_wrapped ? waits_begin_wrapped(request) : 0;
}

/* `was_woken`: by a peer, not by a time limit. `path`: of the file concerned, or NULL. */
static inline void waits_end(uint64_t wait, bool was_woken, const char *path)
{
    if (wait)
        waits_end_timed(wait, was_woken, path);
}

/* Ends a wrapped call that was left by longjmp, an exception or cancellation. */
void waits_abandon(struct thread *thread);

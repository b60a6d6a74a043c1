/* Times the calls that may block. The one in progress is in the dump, and so outlasts a kill. */
#pragma once

#include "context/descriptors.h"
#include "libc/calls.h"
#include "record/sites.h"

enum {
    NO_FD = -1
};

/* Small enough for one register. */
struct call_request {
    union {
        struct {
            uint16_t call; /* an enum call */
            uint8_t state;
            bool writes; /* so counts as fsync on a descriptor opened for synchronous writes */
        };
        uint32_t word; /* never 0, as no timed state is */
    };
    int fd;
};

/* One thread's. */
struct timed_calls {
    uint64_t start_ns; /* of the call in progress, or 0 */
    struct cached_path *cached;
    bool is_plain; /* it began on the fast path, and no sample has fallen in it */

    /* These are 0 between calls. */
    bool was_walked;
    uint64_t cpu_ns; /* of the samples that fell in it */
    uintptr_t object;
};

/* Leaves the agent, which the caller has entered. `object` is the lock, condition variable,
 * semaphore or futex, or NULL. Returns the call's start, or 0 if it is not being timed. */
uint64_t timed_calls_begin(struct timed_calls *calls, struct thread *thread,
                           struct call_request request, struct caller caller,
                           const volatile void *object);

/* `was_woken`: by a peer, not by a time limit. `path`: of the file concerned, or NULL. Returns the
 * name of that file in the dump. */
dump_ref timed_calls_end(struct timed_calls *calls, struct thread *thread, bool was_woken,
                         const char *path);

/* For a sample that fell in the call in progress. */
static inline void timed_calls_add_cpu(struct timed_calls *calls, uint64_t ns)
{
    calls->cpu_ns += ns;
    calls->is_plain = false;
}

/* Ends a wrapped call that was left by longjmp, an exception or cancellation. */
void timed_calls_abandon(struct timed_calls *calls, struct thread *thread);

/* Names the calling thread as the one that is about to end the waits on `object`. */
void timed_calls_note_release(struct thread *thread, uintptr_t object, struct caller caller,
                              bool is_lock);

/* The same for waiters in other processes, whom only the collector can tell. */
void timed_calls_note_shared_wake(struct thread *thread, uintptr_t object, struct caller caller);

/* The fast path, for a call just like the last from its place. A system call leaves the caches and
 * the branch predictor cold, so this touches few lines and calls nothing. */

ALWAYS_INLINE uint64_t timed_calls_fingerprint(union descriptor descriptor, int fd)
{
    return fd < 0 ? 0 : descriptor_fingerprint(descriptor, fd);
}

ALWAYS_INLINE void timed_calls_open(struct timed_calls *calls, struct thread *thread,
                                    struct cached_path *cached, enum state state, uintptr_t frame,
                                    uint64_t start_ns)
{
    calls->start_ns = start_ns;
    calls->cached = cached;
    thread->record->waiting_site = cached->site;
    thread->record->waiting_state = state;
    STORE(thread->record->waiting_since_ns, start_ns);
    local.call_frame = frame;
}

ALWAYS_INLINE void timed_calls_close(struct timed_calls *calls, struct thread *thread,
                                     struct dump_calls *site, uint64_t ns)
{
    thread->record->seen_ns = calls->start_ns + ns;
    if (site) {
        site->ns += ns;
        site->count++;
    }
    STORE(thread->record->waiting_since_ns, 0);
    calls->cached->pace_ns += calls->cached->policy == WALK_BY_TIME_SPENT ? ns : 0;
    thread->timed_ns += ns;
    calls->start_ns = 0;
    local.call_frame = 0;
}

/* For a caller that has entered the agent. Returns the call's start, or 0 having done nothing. */
ALWAYS_INLINE uint64_t timed_calls_begin_fast(struct timed_calls *calls, struct thread *thread,
                                              struct call_request request, struct caller caller)
{
    struct cached_path *cached = paths_find_cached(&thread->paths, caller);
    uint64_t start_ns;
    if (UNLIKELY(!cached || cached->request != request.word ||
                 cached->descriptor !=
                     timed_calls_fingerprint(descriptors_peek(request.fd), request.fd) ||
                 !sites_key_is_plain(thread) || !fast_clock_interpolate(&thread->clock, &start_ns)))
        return 0;
    cached->calls_to_skip--;
    calls->is_plain = true;
    timed_calls_open(calls, thread, cached, request.state, caller.frame, start_ns);
    return start_ns;
}

/* If it returns false, timed_calls_end must follow. */
ALWAYS_INLINE bool timed_calls_end_fast(struct timed_calls *calls, struct thread *thread)
{
    local_enter_agent(local.call_frame);
    uint64_t end_ns;
    if (UNLIKELY(!calls->is_plain || !fast_clock_interpolate(&thread->clock, &end_ns)))
        return false;
    uint64_t ns = end_ns - calls->start_ns;
    dump_ref site = calls->cached->site;
    if (UNLIKELY(ns >= PATHS_LONG_CALL_NS ||
                 !ring_add_fast(&thread->ring, site, calls->start_ns, ns, 1)))
        return false;
    timed_calls_close(calls, thread, dump_at(site), ns);
    local_leave_agent();
    return true;
}

/* The parts shared by the wrappers of calls that may block, and of those that end such calls. */
#pragma once

#include "context/peers.h"
#include "libc/next.h"
#include "lifecycle/enter.h"

/* A call in the state that the table gives it. The rest are fields of struct call_request. */
#define REQUEST(name, ...)                                                                         \
    ((struct call_request){.call = CALL_##name, .state = call_state(CALL_##name), __VA_ARGS__})

/* These are for use in a wrapper itself, whose caller they note. Pass their result to timed_end. */
#define TIMED_BEGIN(name) timed_begin(REQUEST(name, .fd = NO_FD), CALLER(), NULL)
#define TIMED_BEGIN_ON_FD(name, ...) timed_begin(REQUEST(name, .fd = __VA_ARGS__), CALLER(), NULL)
#define TIMED_BEGIN_ON_OBJECT(name, object)                                                        \
    timed_begin(REQUEST(name, .fd = NO_FD), CALLER(), object)

/* Returns 0 if the call is not being timed. */
ALWAYS_INLINE uint64_t timed_begin(struct call_request request, struct caller caller,
                                   const volatile void *object)
{
    if (!process_wraps(request.state) && !(request.writes && process_wraps(STATE_FSYNC)))
        return 0;
    struct slot *slot = enter_agent(caller.frame, MAY_ADOPT);
    return slot ? timed_calls_begin(&slot->calls, &slot->thread, request, caller, object) : 0;
}

/* Meanwhile the call may have been taken for abandoned, or a signal handler may have forked. */
ALWAYS_INLINE void timed_end(uint64_t serial, bool was_woken, const char *path)
{
    struct slot *slot = local.slot;
    if (LIKELY(serial && slot && slot->calls.serial == serial && process.flags->owns_dump))
        timed_calls_end(&slot->calls, &slot->thread, was_woken, path);
}

/* Comes before a call that may end other threads' waits on `object`. */
ALWAYS_INLINE void timed_note_release(const volatile void *object, struct caller caller,
                                      bool is_lock)
{
    if (!peers_is_watched(object))
        return;
    struct slot *slot = enter_agent(caller.frame, MUST_NOT_ADOPT);
    if (!slot) {
        peers_note_release((uintptr_t)object, (struct peer){0});
        return;
    }
    timed_calls_note_release(&slot->calls, &slot->thread, (uintptr_t)object, caller, is_lock);
    local_leave_agent();
}

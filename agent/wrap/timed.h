/* The parts shared by the wrappers of calls that may block, and of those that end such calls. */
#pragma once

#include "context/peers.h"
#include "libc/next.h"
#include "lifecycle/enter.h"

/* A call in the state that the table gives it. The rest are fields of struct call_request. */
#define REQUEST(name, ...)                                                                         \
    ((struct call_request){.call = CALL_##name, .state = call_state(CALL_##name), __VA_ARGS__})

/* These are for use in a wrapper itself, whose caller they note. */
#define TIMED_BEGIN(name) TIMED_BEGIN_ON_FD(name, NO_FD)
#define TIMED_BEGIN_ON_FD(name, descriptor) timed_begin(REQUEST(name, .fd = (descriptor)), CALLER())
#define TIMED_BEGIN_ON_OBJECT(name, object)                                                        \
    timed_begin_on_object(REQUEST(name, .fd = NO_FD), CALLER(), object)

/* False if the settings leave the call out. */
ALWAYS_INLINE bool timed_is_wanted(struct call_request request)
{
    return LIKELY(process_wraps(request.state)) || (request.writes && process_wraps(STATE_FSYNC) &&
                                                    !descriptors_is_known_buffered(request.fd));
}

/* Each returns what to pass to timed_end or timed_end_with: 0 if the call is not being timed. The
 * arguments are as in record/timed_calls.h. */
uint64_t timed_begin(struct call_request request, struct caller caller);
uint64_t timed_begin_on_object(struct call_request request, struct caller caller,
                               const volatile void *object);

void timed_end(uint64_t start_ns);
dump_ref timed_end_with(uint64_t start_ns, bool was_woken, const char *path);

void timed_note_peer(const volatile void *object, struct caller caller, bool is_lock);

/* Comes before a call that may end other threads' waits on `object`. */
ALWAYS_INLINE void timed_note_release(const volatile void *object, struct caller caller,
                                      bool is_lock)
{
    if (peers_has_waiters(object))
        timed_note_peer(object, caller, is_lock);
}

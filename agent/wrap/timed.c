#include "wrap/timed.h"

uint64_t timed_begin_on_object(struct call_request request, struct caller caller,
                               const volatile void *object)
{
    if (!timed_is_wanted(request))
        return 0;
    struct slot *slot = enter_agent(caller.frame, MAY_ADOPT);
    return slot ? timed_calls_begin(&slot->calls, &slot->thread, request, caller, object) : 0;
}

static NOINLINE uint64_t begin_slowly(struct call_request request, struct caller caller)
{
    return timed_begin_on_object(request, caller, NULL);
}

uint64_t timed_begin(struct call_request request, struct caller caller)
{
    struct slot *slot = enter_agent_fast(caller.frame);
    if (UNLIKELY(!slot))
        return begin_slowly(request, caller);
    uint64_t start_ns = timed_calls_begin_fast(&slot->calls, &slot->thread, request, caller);
    local_leave_agent();
    return LIKELY(start_ns) ? start_ns : begin_slowly(request, caller);
}

/* Meanwhile the call may have been taken for abandoned, or a signal handler may have forked. */
ALWAYS_INLINE struct slot *slot_in_call(uint64_t start_ns)
{
    struct slot *slot = local.slot;
    return LIKELY(start_ns && slot && slot->calls.start_ns == start_ns && process.flags->owns_dump)
               ? slot
               : NULL;
}

dump_ref timed_end_with(uint64_t start_ns, bool was_woken, const char *path)
{
    struct slot *slot = slot_in_call(start_ns);
    return slot ? timed_calls_end(&slot->calls, &slot->thread, was_woken, path) : 0;
}

void timed_end(uint64_t start_ns)
{
    struct slot *slot = slot_in_call(start_ns);
    if (LIKELY(slot) && UNLIKELY(!timed_calls_end_fast(&slot->calls, &slot->thread)))
        timed_calls_end(&slot->calls, &slot->thread, false, NULL);
}

void timed_note_peer(const volatile void *object, struct caller caller, bool is_lock)
{
    struct slot *slot = enter_agent(caller.frame, MUST_NOT_ADOPT);
    if (!slot) {
        peers_note_wake((uintptr_t)object, (struct peer){0});
        return;
    }
    timed_calls_note_release(&slot->thread, (uintptr_t)object, caller, is_lock);
    local_leave_agent();
}

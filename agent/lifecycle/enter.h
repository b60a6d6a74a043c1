/* A wrapper's way into the agent's bookkeeping. It is here that the agent finds out what happened
 * behind its back: a thread or a child that it did not see start, or a call left by a jump. */
#pragma once

#include "lifecycle/slots.h"

/* Whether a thread that is not being recorded may start to be. */
enum adoption {
    MUST_NOT_ADOPT,
    MAY_ADOPT
};

struct slot *enter_agent_slowly(uintptr_t frame, enum adoption adoption);

/* As enter_agent, but only if nothing is out of the ordinary. */
ALWAYS_INLINE struct slot *enter_agent_fast(uintptr_t frame)
{
    struct slot *slot = local.slot;
    if (UNLIKELY(!slot || local.call_frame | local.agent_frame | local.has_vforked ||
                 !process_is_recording()))
        return NULL;
    local_enter_agent(frame);
    return slot;
}

/* For a wrapper whose frame is `frame`. Returns NULL if the call is not to be recorded; otherwise
 * local_leave_agent must follow. */
ALWAYS_INLINE struct slot *enter_agent(uintptr_t frame, enum adoption adoption)
{
    return enter_agent_fast(frame) ?: enter_agent_slowly(frame, adoption);
}

/* For a longjmp out of a signal handler that interrupted a wrapper. */
void enter_abandon_by_jump(void);

#include "lifecycle/enter.h"

#include "lifecycle/recording.h"
#include "lifecycle/threads.h"
#include "unwind/scratch_stack.h"

/* Whether `noted_frame` is gone. Code that runs on another stack cannot tell. */
static bool was_left(uintptr_t noted_frame, uintptr_t frame)
{
    return frame >= noted_frame && !scratch_stack_is_current() && !signal_stack_is_in_use();
}

struct slot *enter_agent_slowly(uintptr_t frame, enum adoption adoption)
{
    if (local.has_ended || frame < local.call_frame || frame < local.agent_frame)
        return NULL;
    recording_notice_fork();
    if (!process_is_recording() || local_is_vfork_child() ||
        (local.agent_frame && !was_left(local.agent_frame, frame)) ||
        (local.call_frame && !was_left(local.call_frame, frame)))
        return NULL;

    if (!local.slot && adoption == MAY_ADOPT)
        threads_adopt_caller();
    if (!local.slot)
        return NULL;
    local_enter_agent(frame);
    timed_calls_abandon(&local.slot->calls, &local.slot->thread);
    return local.slot;
}

void enter_abandon_by_jump(void)
{
    if (!local.slot || local.has_vforked || !process.flags->owns_dump)
        return;
    local_enter_agent(LOCAL_ANY_FRAME);
    timed_calls_abandon(&local.slot->calls, &local.slot->thread);
    local_leave_agent();
}

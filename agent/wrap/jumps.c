/* longjmp, by which a signal handler can abandon the wrapped call that it interrupted. */
#include "libc/next.h"
#include "lifecycle/enter.h"

#define JUMP(name)                                                                                 \
    WRAPPER(void, name, (void *target, int value))                                                 \
    {                                                                                              \
        if (UNLIKELY(local.call_frame || local.agent_frame))                                       \
            enter_abandon_by_jump();                                                               \
        NEXT(name)(target, value);                                                                 \
    }

JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)

/* longjmp, by which a signal handler can abandon the wrapped call that it interrupted. */
#include "record/thread.h"
#include "wrap/next.h"

#define JUMP(name)                                                                                 \
    WRAPPER(void, name, (void *target, int value))                                                 \
    {                                                                                              \
        if (UNLIKELY(local.inside || local.busy))                                                  \
            thread_leave_by_jump();                                                                \
        NEXT(name)(target, value);                                                                 \
    }

JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)

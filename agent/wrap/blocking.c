/* The wrappers that the table describes in full. */
#include "wrap/timed.h"

#include <sys/types.h>

/* A call that is left out is a jump to libc: code that runs after a system call is the dear part.
 */
#define TIMED(type, name, parameters, arguments, end, ...)                                         \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        struct call_request request = REQUEST(name, .fd = __VA_ARGS__);                            \
        if (UNLIKELY(!timed_is_wanted(request) && NEXT_IF_KNOWN(name)))                            \
            return NEXT_IF_KNOWN(name) arguments;                                                  \
        uint64_t timed = timed_begin(request, CALLER());                                           \
        type result = NEXT(name) arguments;                                                        \
        end;                                                                                       \
        return result;                                                                             \
    }

#define PLAIN(kind, ...) TIMED(__VA_ARGS__, timed_end(timed), NO_FD)
#define READS(kind, ...) TIMED(__VA_ARGS__, timed_end(timed), fd)
#define WRITES(kind, ...) TIMED(__VA_ARGS__, timed_end(timed), fd, .writes = true)
/* Only success shows that `path` can be read. */
#define NAMES(kind, ...)                                                                           \
    TIMED(__VA_ARGS__, timed_end_with(timed, false, result == -1 ? NULL : path), NO_FD)
#define CUSTOM(kind, name)
#include <shiftprof_calls.h>

GLIBC_ADDED_TO_LIBPTHREAD_IN(pthread_clockjoin_np, "2.31");

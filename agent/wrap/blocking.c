/* The wrappers that the table describes in full. */
#include "wrap/timed.h"

#include <sys/types.h>

#define TIMED(type, name, parameters, arguments, file, ...)                                        \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        uint64_t timed = TIMED_BEGIN_ON_FD(name, __VA_ARGS__);                                     \
        type result = NEXT(name) arguments;                                                        \
        timed_end(timed, false, file);                                                             \
        return result;                                                                             \
    }

#define PLAIN(kind, ...) TIMED(__VA_ARGS__, NULL, NO_FD)
#define READS(kind, ...) TIMED(__VA_ARGS__, NULL, fd)
#define WRITES(kind, ...) TIMED(__VA_ARGS__, NULL, fd, .writes = true)
/* Only success shows that `path` can be read. */
#define NAMES(kind, ...) TIMED(__VA_ARGS__, result == -1 ? NULL : path, NO_FD)
#define CUSTOM(kind, name)
#include <shiftprof_calls.h>

GLIBC_ADDED_TO_LIBPTHREAD_IN(pthread_clockjoin_np, "2.31");

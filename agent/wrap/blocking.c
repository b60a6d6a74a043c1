/* The wrappers that the table describes in full. */
#include "wrap/timed.h"

#include <sys/types.h>

#define TIMED(kind, type, name, parameters, arguments, file, ...)                                  \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        uint64_t timed = BEGIN_WAIT(name, call_kind_state(CALL_KIND_##kind), __VA_ARGS__);         \
        type result = NEXT(name) arguments;                                                        \
        waits_end(timed, false, file);                                                             \
        return result;                                                                             \
    }

#define PLAIN(...) TIMED(__VA_ARGS__, NULL, NO_FILE)
#define READS(...) TIMED(__VA_ARGS__, NULL, .fd = fd)
#define WRITES(...) TIMED(__VA_ARGS__, NULL, .fd = fd, .writes = true)
/* Only success shows that `path` can be read. */
#define NAMES(...) TIMED(__VA_ARGS__, result == -1 ? NULL : path, NO_FILE)
#define CUSTOM(kind, name)
#include <shiftprof_calls.h>

#include "state/process.h"

#include "base/os.h"

static struct process_flags flags_before_start = {.owns_dump = true};
struct process process = {.flags = &flags_before_start};

bool process_is_vfork_child(void)
{
    return process.flags->owns_dump && process.pid && OS_CALL(SYS_getpid) != process.pid;
}

/* Usage: refusing WHAT COMMAND...
 * Runs a command as on a system that lacks something. Exits with 77 if that cannot be arranged. */
#include "scenario.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum {
    ADVICE_POPULATE_WRITE = 23,
    ADVICE_GUARD_INSTALL = 102,
    SKIPPED = 77,
};

/* The call fails with `error` if that argument has that value. */
static void refuse(unsigned call, unsigned argument, unsigned value, unsigned error)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + 8 * argument),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {LENGTH(rules), rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
        exit(SKIPPED);
}

static void run_command(void)
{
    CHECK(execvp(arguments[0], arguments) == 0);
}

SCENARIO(shared_mappings)
{
    refuse(SYS_mmap, 3, MAP_SHARED, ENODEV);
    run_command();
}

/* What the agent uses that is newer than Linux 4.18. */
SCENARIO(newer_advice)
{
    refuse(SYS_madvise, 2, ADVICE_POPULATE_WRITE, EINVAL);
    refuse(SYS_madvise, 2, ADVICE_GUARD_INSTALL, EINVAL);
    run_command();
}

SCENARIOS_MAIN

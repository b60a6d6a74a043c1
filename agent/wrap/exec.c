/* The ways that a process image ends or changes without running its destructors. */
#include "arch/arch.h"
#include "base/os.h"
#include "dump/file.h"
#include "libc/next.h"
#include "lifecycle/recording.h"
#include "sample/sigprof.h"
#include "state/local.h"
#include "state/process.h"
#include "unwind/modules.h"

#include <alloca.h>
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

struct exec_state {
    bool closed_dump, has_virtual_sigprof, ignored_sigprof;
};

/* A shell may try every directory of PATH: the dump is not closed for a file that is not there. */
static bool may_succeed(const char *path, bool is_searched_for)
{
    return is_searched_for || OS_CALL(SYS_faccessat, AT_FDCWD, path, F_OK) == 0;
}

static struct exec_state before_exec(const char *path, bool is_searched_for)
{
    bool has_virtual_sigprof = sigprof_is_virtual();
    struct exec_state state = {0};
    if (process_is_recording() && (process_is_vfork_child() || !may_succeed(path, is_searched_for)))
        return state;
    state.closed_dump = recording_finish(DUMP_EXECUTED, path && *path ? path : NULL);
    state.has_virtual_sigprof = has_virtual_sigprof;
    state.ignored_sigprof = has_virtual_sigprof && sigprof_before_exec();
    return state;
}

static void after_failed_exec(struct exec_state state)
{
    if (state.closed_dump)
        recording_resume();
    if (state.has_virtual_sigprof)
        sigprof_after_exec(state.ignored_sigprof);
}

#define EXEC(name, path, is_searched_for, parameters, arguments)                                   \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        struct exec_state state = before_exec(path, is_searched_for);                              \
        int result = NEXT(name) arguments;                                                         \
        after_failed_exec(state);                                                                  \
        return result;                                                                             \
    }

typedef char *const words[];

EXEC(execve, path, false, (const char *path, words argv, words envp), (path, argv, envp))
EXEC(execv, path, false, (const char *path, words argv), (path, argv))
EXEC(execvp, file, true, (const char *file, words argv), (file, argv))
EXEC(execvpe, file, true, (const char *file, words argv, words envp), (file, argv, envp))
EXEC(fexecve, NULL, true, (int fd, words argv, words envp), (fd, argv, envp))
EXEC(execveat, NULL, true, (int directory, const char *path, words argv, words envp, int flags),
     (directory, path, argv, envp, flags))

static size_t count_words(const char *first, va_list *rest)
{
    va_list copy;
    va_copy(copy, *rest);
    size_t count = 0;
    for (const char *word = first; word; word = va_arg(copy, const char *))
        count++;
    va_end(copy);
    return count;
}

static int exec_list(__typeof__(wrap_execve) *exec, const char *path, const char *first,
                     va_list *rest, bool ends_with_environment)
{
    size_t count = count_words(first, rest);
    char **argv = alloca((count + 1) * sizeof *argv);
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = va_arg(*rest, char *);
    return exec(path, argv, ends_with_environment ? va_arg(*rest, char **) : environ);
}

#define EXEC_LIST(name, exec, ends_with_environment)                                               \
    WRAPPER(int, name, (const char *path, const char *first, ...))                                 \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(exec, path, first, &rest, ends_with_environment);                   \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

EXEC_LIST(execl, wrap_execve, false)
EXEC_LIST(execle, wrap_execve, true)
EXEC_LIST(execlp, wrap_execvpe, false)

#define EXIT(name)                                                                                 \
    WRAPPER(void, name, (int status))                                                              \
    {                                                                                              \
        recording_finish(DUMP_EXITED, NULL);                                                       \
        NEXT(name)(status);                                                                        \
    }

EXIT(_exit)
EXIT(_Exit)

/* libc forks, and ends the parent with an _exit that no wrapper sees. */
WRAPPER(int, daemon, (int keeps_directory, int keeps_descriptors))
{
    int parent = process.pid;
    local.exits_after_fork = true;
    int result = NEXT(daemon)(keeps_directory, keeps_descriptors);
    local.exits_after_fork = false;
    if (process.pid == parent && dump && LOAD(dump->status) == DUMP_EXITED)
        recording_resume();
    return result;
}

void *vfork_prepare(void)
{
    recording_notice_fork();
    sigprof_before_vfork();
    local.has_vforked = true;
    return next_function(CALL_vfork);
}

/* dlopen is not wrapped: it searches by its caller's RUNPATH and $ORIGIN. */
WRAPPER(int, dlclose, (void *library))
{
    int result = NEXT(dlclose)(library);
    modules_recheck();
    return result;
}

GLIBC_ADDED_IN(execveat, "2.34");

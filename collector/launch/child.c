#include "launch/child.h"

#include "base/name.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t inherited_mask;

const char *child_find_program(const char *name, char **environment)
{
    if (strchr(name, '/'))
        return name_intern_raw(name);
    const char *search_path = g_environ_getenv(environment, "PATH");
    g_auto(GStrv) directories = g_strsplit(search_path ? search_path : "/bin:/usr/bin", ":", -1);
    for (char **directory = directories; *directory; directory++) {
        g_autofree char *path = g_build_filename(**directory ? *directory : ".", name, NULL);
        if (access(path, X_OK) == 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return name_intern_raw(path);
    }
    return NULL;
}

bool child_check_program(const char *program, GError **error)
{
    int cause = access(program, X_OK) != 0 ? errno : 0;
    if (g_file_test(program, G_FILE_TEST_IS_DIR))
        cause = EISDIR;
    return !cause || fail(error, "cannot run %s: %s.", program, g_strerror(cause));
}

static bool is_ignored(int signal_number)
{
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

int child_signals_open(const int *signals, GError **error)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    for (; *signals; signals++)
        if (!is_ignored(*signals))
            sigaddset(&set, *signals);
    /* If SIGCHLD were ignored, the kernel would discard exit statuses. */
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &set, &inherited_mask);
    int descriptor = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    if (descriptor < 0)
        fail(error, "cannot watch for signals: %s.", g_strerror(errno));
    return descriptor;
}

void child_signals_close(int descriptor)
{
    close(descriptor);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}

/* Returns an errno value. */
static int spawn(const struct child_spec *spec, const char *program, char **words, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (spec->output >= 0) {
        posix_spawn_file_actions_adddup2(&actions, spec->output, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, spec->errors, STDERR_FILENO);
    }
    if (spec->directory)
        posix_spawn_file_actions_addchdir_np(&actions, spec->directory);
    if (spec->in_background)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &inherited_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK |
                                              (spec->in_background ? POSIX_SPAWN_SETSID : 0));

    int cause = posix_spawn(pid, program, &actions, &attributes, words, spec->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* As execvp() does with a script that has no "#!" line. */
static int spawn_as_script(const struct child_spec *spec, pid_t *pid)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, CHILD_SHELL);
    for (char **word = spec->words; *word; word++)
        g_strv_builder_add(builder, word == spec->words ? spec->program : *word);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return spawn(spec, CHILD_SHELL, words, pid);
}

pid_t child_start(const struct child_spec *spec, GError **error)
{
    pid_t pid = -1;
    int cause = spawn(spec, spec->program, spec->words, &pid);
    if (cause == ENOEXEC)
        cause = spawn_as_script(spec, &pid);
    if (cause == 0)
        return pid;
    bool lacks_interpreter = cause == ENOENT && access(spec->program, F_OK) == 0;
    fail(error, "cannot run %s: %s.", spec->program,
         lacks_interpreter ? "the interpreter that it names is missing" : g_strerror(cause));
    return -1;
}

/* The peak of memory is left out: it starts from the collector's own. */
struct counters child_counters(const struct rusage *usage)
{
    struct counters counters = counters_unknown();
    counters.cpu = (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
                   (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / G_USEC_PER_SEC;
    counters.minor_faults = (double)usage->ru_minflt;
    counters.major_faults = (double)usage->ru_majflt;
    counters.voluntary_switches = (double)usage->ru_nvcsw;
    counters.involuntary_switches = (double)usage->ru_nivcsw;
    return counters;
}

int child_exit_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? EXIT_SIGNALLED + WTERMSIG(wait_status)
                                    : WEXITSTATUS(wait_status);
}

void child_die_of(int signal_number)
{
    fflush(NULL);
    prctl(PR_SET_DUMPABLE, 0);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal_number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    _exit(EXIT_SIGNALLED + signal_number);
}

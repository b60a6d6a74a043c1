#include "launch/supervisor.h"

#include "base/clock.h"
#include "base/each.h"
#include "launch/process_tree.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define TICK_SECONDS 0.25
#define POLL_SECONDS 0.02
#define GRACE_SECONDS 10.0
#define GRACE_SECONDS_WHEN_HALTED 2.0
#define KILL_WAIT_SECONDS 5.0

GHashTable *supervisor_sessions(void)
{
    GHashTable *sessions = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) processes = process_tree_descendants();
    FOR_EACH_ITEM (struct process_status, process, processes)
        g_hash_table_add(sessions, GINT_TO_POINTER(process->session));
    return sessions;
}

bool supervisor_init(struct supervisor *supervisor, GError **error)
{
    static const int halting[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, 0};
    supervisor->signals = child_signals_open(halting, error);
    if (supervisor->signals < 0)
        return false;
    supervisor->jobs = g_ptr_array_new();
    supervisor->other_sessions = supervisor_sessions();
    g_hash_table_add(supervisor->other_sessions, GINT_TO_POINTER(getsid(0)));
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return true;
}

void supervisor_deinit(struct supervisor *supervisor)
{
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    g_hash_table_unref(supervisor->other_sessions);
    g_ptr_array_unref(supervisor->jobs);
    child_signals_close(supervisor->signals);
}

struct job *job_start(struct supervisor *supervisor, const struct launchable *command,
                      GRegex *work_pattern, GError **error)
{
    struct capture output;
    if (!capture_init(&output, work_pattern, error))
        return NULL;
    g_autoptr(Job) job = g_new(struct job, 1);
    g_ptr_array_add(supervisor->jobs, job);
    struct child_spec spec = {
        .program = command->program,
        .words = command->words,
        .environment = command->environment,
        .output = output.file,
        .errors = output.file,
        .in_background = true,
    };
    *job = (struct job){.supervisor = supervisor, .started = clock_seconds(), .output = output};
    job->pid = child_start(&spec, error);
    return job->pid > 0 ? g_steal_pointer(&job) : NULL;
}

void job_destroy(struct job *job)
{
    g_ptr_array_remove_fast(job->supervisor->jobs, job);
    capture_deinit(&job->output);
    g_free(job);
}

static bool reap(struct supervisor *supervisor)
{
    double now = clock_seconds();
    bool any = false;
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0; any = true)
        FOR_EACH (struct job, job, supervisor->jobs)
            if (job->pid == pid && !job->ended) {
                job->ended = now;
                job->wait_status = status;
            }
    return any;
}

bool supervisor_pause(struct supervisor *supervisor, double until)
{
    double now = clock_seconds(), deadline = supervisor->halted ? INFINITY : supervisor->deadline;
    bool halts = now >= deadline;
    FOR_EACH (struct job, job, supervisor->jobs)
        capture_trim(&job->output);
    double seconds = CLAMP(fmin(until, deadline) - now, 0, TICK_SECONDS);
    ppoll(&(struct pollfd){.fd = supervisor->signals, .events = POLLIN}, 1,
          &(struct timespec){.tv_nsec = (long)NANOSECONDS(seconds)}, NULL);
    struct signalfd_siginfo info;
    while (read(supervisor->signals, &info, sizeof info) == sizeof info)
        if (info.ssi_signo != SIGCHLD) {
            supervisor->halt_signal = (int)info.ssi_signo;
            halts = true;
        }
    supervisor->halted |= halts;
    if (!reap(supervisor) && supervisor->tick)
        supervisor->tick(supervisor->tick_data);
    return !halts;
}

/* Signals each child's process group once. Returns whether any is left. */
static bool signal_groups(const struct supervisor *supervisor, int signal_number,
                          GHashTable *spared, GHashTable *signalled)
{
    bool any = false;
    g_autoptr(GArray) processes = process_tree_descendants();
    FOR_EACH_ITEM (struct process_status, process, processes) {
        void *session = GINT_TO_POINTER(process->session);
        if (process->parent != getpid() || process->group <= 1 ||
            g_hash_table_contains(supervisor->other_sessions, session) ||
            (spared && g_hash_table_contains(spared, session)))
            continue;
        any = true;
        if (g_hash_table_add(signalled, GINT_TO_POINTER(process->group)))
            kill(-process->group, signal_number);
    }
    return any;
}

/* As a process dies its children become ours, so the whole tree is reached in the end. */
static bool terminate_with(struct supervisor *supervisor, int signal_number, GHashTable *spared,
                           double timeout)
{
    g_autoptr(GHashTable) signalled = g_hash_table_new(NULL, NULL);
    double until = clock_seconds() + timeout;
    while (signal_groups(supervisor, signal_number, spared, signalled)) {
        bool interrupted = !supervisor_pause(supervisor, clock_seconds() + POLL_SECONDS);
        if (clock_seconds() >= until || (interrupted && signal_number != SIGKILL))
            return false;
    }
    return true;
}

void supervisor_terminate(struct supervisor *supervisor, GHashTable *spared)
{
    double grace = supervisor->halted ? GRACE_SECONDS_WHEN_HALTED : GRACE_SECONDS;
    if (!terminate_with(supervisor, SIGTERM, spared, grace))
        terminate_with(supervisor, SIGKILL, spared, KILL_WAIT_SECONDS);
}

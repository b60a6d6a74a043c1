#include "launch/supervisor.h"

#include "base/clock.h"
#include "base/each.h"
#include "launch/guard.h"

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

static bool is_exempt(const struct supervisor *supervisor, GHashTable *spared,
                      const struct process_status *process)
{
    void *session = GINT_TO_POINTER(process->session);
    return g_hash_table_contains(supervisor->other_sessions, session) ||
           (spared && g_hash_table_contains(spared, session));
}

GArray *supervisor_processes(const struct supervisor *supervisor, GHashTable *spared)
{
    GArray *ours = g_array_new(false, false, sizeof(struct process_status));
    g_autoptr(GArray) processes = process_tree_descendants();
    FOR_EACH_ITEM (struct process_status, process, processes) {
        if (process->is_zombie || is_exempt(supervisor, spared, process))
            continue;
        g_array_append_vals(ours, process, 1);
        guard_add_session(supervisor->guard, process->session); /* a daemon makes its own */
    }
    return ours;
}

GHashTable *supervisor_sessions(const struct supervisor *supervisor)
{
    GHashTable *sessions = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) processes = supervisor_processes(supervisor, NULL);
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
    supervisor->guard = guard_start();
    supervisor->other_sessions = g_hash_table_new(NULL, NULL);
    g_hash_table_add(supervisor->other_sessions, GINT_TO_POINTER(getsid(0)));
    g_autoptr(GArray) inherited = process_tree_descendants();
    FOR_EACH_ITEM (struct process_status, process, inherited)
        g_hash_table_add(supervisor->other_sessions, GINT_TO_POINTER(process->session));
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return true;
}

void supervisor_deinit(struct supervisor *supervisor)
{
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    close(supervisor->guard);
    g_hash_table_unref(supervisor->other_sessions);
    g_ptr_array_unref(supervisor->jobs);
    child_signals_close(supervisor->signals);
}

struct job *job_start(struct supervisor *supervisor, const struct launchable *command,
                      struct output_patterns patterns, const struct counted_event *events,
                      GError **error)
{
    struct capture output;
    if (!capture_init(&output, patterns, error))
        return NULL;
    g_autoptr(Job) job = g_new(struct job, 1);
    g_ptr_array_add(supervisor->jobs, job);
    struct child_spec spec = {
        .program = command->program,
        .words = command->words,
        .environment = command->environment,
        .directory = command->directory,
        .output = output.file,
        .errors = output.file,
        .in_background = true,
    };
    *job = (struct job){.supervisor = supervisor, .started = clock_seconds(), .output = output};
    job->pid = event_counters_start_child(&job->events, events, &spec, error);
    if (job->pid < 0)
        return NULL;
    guard_add_session(supervisor->guard, job->pid);
    return g_steal_pointer(&job);
}

void job_destroy(struct job *job)
{
    g_ptr_array_remove_fast(job->supervisor->jobs, job);
    event_counters_close(&job->events);
    capture_deinit(&job->output);
    g_free(job);
}

static bool reap(struct supervisor *supervisor)
{
    double now = clock_seconds();
    bool any = false;
    int status = 0;
    struct rusage usage;
    for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &usage)) > 0; any = true)
        FOR_EACH (struct job, job, supervisor->jobs)
            if (job->pid == pid && !job->ended) {
                job->ended = now;
                job->wait_status = status;
                job->usage = usage;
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
        if (process->parent != getpid() || process->group <= 1 ||
            is_exempt(supervisor, spared, process))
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

bool supervisor_await_all(struct supervisor *supervisor, GHashTable *spared, double seconds)
{
    return terminate_with(supervisor, 0, spared, seconds);
}

void supervisor_terminate(struct supervisor *supervisor, GHashTable *spared)
{
    double grace = supervisor->halted ? GRACE_SECONDS_WHEN_HALTED : GRACE_SECONDS;
    if (!terminate_with(supervisor, SIGTERM, spared, grace))
        terminate_with(supervisor, SIGKILL, spared, KILL_WAIT_SECONDS);
    if (!spared)
        guard_forget_sessions(supervisor->guard);
}

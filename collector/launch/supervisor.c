#include "launch/supervisor.h"

#include "base/each.h"
#include "launch/process_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define TICK_NS (NANOSECONDS / 4)
#define SWEEP_STEP_NS (NANOSECONDS / 50)
#define GRACE_NS (10ULL * NANOSECONDS)
#define GRACE_WHEN_HALTED_NS (2ULL * NANOSECONDS)
#define KILL_WAIT_NS (5ULL * NANOSECONDS)

/* Sessions that are not the jobs': the collector's own, and those of children that it inherited,
 * as from a shell's `> >(tee log)`. */
static GHashTable *foreign_sessions;

GHashTable *supervisor_sessions(void)
{
    GHashTable *sessions = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) children = process_tree_children();
    for (unsigned i = 0; i < children->len; i++)
        g_hash_table_add(sessions, GINT_TO_POINTER(getsid(g_array_index(children, pid_t, i))));
    return sessions;
}

bool supervisor_init(struct supervisor *supervisor, GError **error)
{
    static const int halting[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, 0};
    supervisor->no_input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (supervisor->no_input < 0)
        return fail(error, "cannot open /dev/null: %s.", g_strerror(errno));
    supervisor->signals = child_signals_open(halting, error);
    if (supervisor->signals < 0) {
        close(supervisor->no_input);
        return false;
    }
    supervisor->halt = HALT_NONE;
    supervisor->halt_signal = 0;
    supervisor->jobs = g_ptr_array_new();
    foreign_sessions = supervisor_sessions();
    g_hash_table_add(foreign_sessions, GINT_TO_POINTER(getsid(0)));
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return true;
}

void supervisor_deinit(struct supervisor *supervisor)
{
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    g_clear_pointer(&foreign_sessions, g_hash_table_unref);
    g_ptr_array_unref(supervisor->jobs);
    close(supervisor->no_input);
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
        .streams = {supervisor->no_input, output.file, output.file},
        .own_session = true,
    };
    *job = (struct job){.supervisor = supervisor, .started_ns = child_clock_ns(), .output = output};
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
    uint64_t now = child_clock_ns();
    bool any = false;
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0; any = true)
        FOR_EACH (struct job, job, supervisor->jobs)
            if (job->pid == pid && !job->ended_ns) {
                job->ended_ns = now;
                job->wait_status = status;
            }
    return any;
}

static bool take_signals(struct supervisor *supervisor)
{
    bool halted = false;
    struct signalfd_siginfo info;
    while (read(supervisor->signals, &info, sizeof info) == sizeof info)
        if (info.ssi_signo != SIGCHLD) {
            supervisor->halt = HALT_SIGNAL;
            supervisor->halt_signal = (int)info.ssi_signo;
            halted = true;
        }
    return halted;
}

bool supervisor_pause(struct supervisor *supervisor, uint64_t until_ns)
{
    uint64_t now = child_clock_ns();
    if (supervisor->deadline_ns && !supervisor->halt) {
        if (now >= supervisor->deadline_ns) {
            supervisor->halt = HALT_DEADLINE;
            return false;
        }
        until_ns = MIN(until_ns, supervisor->deadline_ns);
    }
    FOR_EACH (struct job, job, supervisor->jobs)
        capture_trim(&job->output);
    struct timespec patience = {.tv_nsec = (long)MIN(until_ns - MIN(now, until_ns), TICK_NS)};
    ppoll(&(struct pollfd){.fd = supervisor->signals, .events = POLLIN}, 1, &patience, NULL);
    bool halted = take_signals(supervisor);
    if (!reap(supervisor) && supervisor->tick)
        supervisor->tick(supervisor->tick_data);
    return !halted;
}

/* Signals each process group once. Returns whether any is left. */
static bool signal_groups(int signal_number, GHashTable *spared, GHashTable *signalled)
{
    bool any = false;
    g_autoptr(GArray) children = process_tree_children();
    for (unsigned i = 0; i < children->len; i++) {
        pid_t child = g_array_index(children, pid_t, i), group = getpgid(child);
        void *session = GINT_TO_POINTER(getsid(child));
        if (group <= 1 || g_hash_table_contains(foreign_sessions, session) ||
            (spared && g_hash_table_contains(spared, session)))
            continue;
        any = true;
        if (g_hash_table_add(signalled, GINT_TO_POINTER(group)))
            kill(-group, signal_number);
    }
    return any;
}

/* As a process dies its children become ours, so the whole tree is reached in the end. */
static bool sweep_with(struct supervisor *supervisor, int signal_number, GHashTable *spared,
                       uint64_t patience_ns)
{
    g_autoptr(GHashTable) signalled = g_hash_table_new(NULL, NULL);
    uint64_t until_ns = child_clock_ns() + patience_ns;
    while (signal_groups(signal_number, spared, signalled)) {
        bool calm = supervisor_pause(supervisor, child_clock_ns() + SWEEP_STEP_NS);
        if (child_clock_ns() >= until_ns || (!calm && signal_number != SIGKILL))
            return false;
    }
    return true;
}

void supervisor_sweep(struct supervisor *supervisor, GHashTable *spared)
{
    uint64_t grace_ns = supervisor->halt ? GRACE_WHEN_HALTED_NS : GRACE_NS;
    if (!sweep_with(supervisor, SIGTERM, spared, grace_ns))
        sweep_with(supervisor, SIGKILL, spared, KILL_WAIT_NS);
}

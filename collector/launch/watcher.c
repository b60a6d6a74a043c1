#include "launch/watcher.h"

#include "base/file.h"
#include "base/name.h"
#include "launch/time_slice.h"
#include "watch/watch_loop.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 2000,
    LONGEST_MESSAGE = 512,
    SHORTEST_SLICE_NS = 100000,
};

G_GNUC_NORETURN static void be_watcher(const struct planned_run *run, unsigned hz, int socket)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    setsid();
    prctl(PR_SET_NAME, "shiftprof-watch");
    /* With the CPUs full, a watcher that waited its turn would run mostly when a thread had just
     * blocked. A short slice lets it in at once. */
    time_slice_request(SHORTEST_SLICE_NS);
    struct rlimit files; /* it keeps up to three open for each thread */
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    fd_keep_only(socket);
    const char *problem =
        watch_loop_run(&(struct watch_request){run->directory, run->id, hz, STDIN_FILENO}) ?: "";
    send(STDIN_FILENO, problem, strlen(problem) + 1, MSG_NOSIGNAL);
    _exit(0);
}

/* Its next message, which is empty if all is well; or NULL if it has died or hangs. */
static const char *receive(const struct watcher *watcher)
{
    char message[LONGEST_MESSAGE] = "";
    bool has_come = poll(&(struct pollfd){watcher->socket, POLLIN, 0}, 1, PATIENCE_MS) > 0 &&
                    recv(watcher->socket, message, sizeof message - 1, 0) > 0;
    return has_come ? name_intern(message) : NULL;
}

/* At Yama's ptrace_scope 1, a process may be read by its ancestors and by one that it names. */
static bool must_be_named(void)
{
    char scope = 0;
    regular_file_read_start("/proc/sys/kernel/yama/ptrace_scope", &scope, sizeof scope);
    return scope == '1';
}

void watcher_start(struct watcher *watcher, const struct planned_run *run, unsigned hz)
{
    *watcher = (struct watcher){.hz = hz};
    int ends[2] = {-1, -1};
    if (!hz)
        return;
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid == 0)
        be_watcher(run, hz, ends[1]);
    fd_close(&ends[1]);
    if (pid < 0) {
        fd_close(&ends[0]);
        watcher->problem = name_printf("it could not be started (%s)", g_strerror(errno));
        return;
    }
    watcher->pid = pid;
    watcher->socket = ends[0];
    if (must_be_named())
        planned_run_name_watcher(run, pid);
    receive(watcher);
}

static const char *end(struct watcher *watcher)
{
    shutdown(watcher->socket, SHUT_WR);
    const char *problem = receive(watcher);
    /* The socket hangs up when it dies. Until then its pid cannot be another's. */
    bool hangs = !problem && poll(&(struct pollfd){watcher->socket, 0, 0}, 1, 0) == 0;
    if (hangs)
        kill(watcher->pid, SIGKILL);
    waitpid(watcher->pid, NULL, hangs ? WNOHANG : 0);
    close(watcher->socket);
    if (!problem)
        return hangs ? "it had stopped answering" : "it was killed, or crashed";
    return *problem ? problem : NULL;
}

void watcher_stop(struct watcher *watcher, const struct planned_run *run,
                  struct launch_notes *notes)
{
    notes->watch_hz = watcher->hz;
    notes->why_unwatched = watcher->pid ? end(watcher) : watcher->problem;
    if (watcher->pid && must_be_named())
        planned_run_name_watcher(run, 0);
    *watcher = (struct watcher){0};
}

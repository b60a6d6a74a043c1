#include "launch/foreground.h"

#include "base/clock.h"
#include "base/file.h"
#include "launch/event_counters.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RELAY_BUFFER_SIZE = 64 * 1024
};

/* Copies one of the program's output streams to ours, and reads it on the way. */
struct relay {
    int from, to; /* `from` is -1 once closed, or if there is nothing to relay */
    struct output_reader reader;
};

struct foreground {
    pid_t pid; /* 0 once it has ended */
    int signals;
    struct relay output, errors;
    struct rusage usage;
    struct foreground_result *result;
};

static bool relay_open(struct relay *relay, int *write_end, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(error, "cannot create a pipe: %s.", g_strerror(errno));
    relay->from = ends[0];
    *write_end = ends[1];
    return true;
}

static bool write_all(int to, const char *bytes, ssize_t length)
{
    while (length > 0) {
        poll(&(struct pollfd){.fd = to, .events = POLLOUT}, 1, -1);
        ssize_t written = write(to, bytes, length);
        if (written < 0 && errno != EAGAIN)
            return false;
        bytes += MAX(written, 0);
        length -= MAX(written, 0);
    }
    return true;
}

/* If our reader has gone, closing the pipe tells the program so. */
static void relay_copy(struct relay *relay)
{
    char buffer[RELAY_BUFFER_SIZE];
    ssize_t length = read(relay->from, buffer, sizeof buffer);
    if (length > 0)
        output_reader_feed(&relay->reader, buffer, length);
    if (length <= 0 || !write_all(relay->to, buffer, length))
        fd_close(&relay->from);
}

/* What it found takes the place of what is in `figures`. */
static void relay_finish(struct relay *relay, struct output_figures *figures)
{
    fd_close(&relay->from);
    struct output_figures found = output_reader_result(&relay->reader);
    figures->work = isnan(found.work) ? figures->work : found.work;
    counters_overlay(&figures->counters, &found.counters);
    output_reader_deinit(&relay->reader);
}

/* A terminal signals the whole process group, so the program has had those already. Its hangup,
 * though, goes to the session's leader alone. */
static bool is_for_program(const struct signalfd_siginfo *info, pid_t program)
{
    if (info->ssi_code == SI_KERNEL)
        return info->ssi_signo == SIGALRM || (info->ssi_signo == SIGHUP && getsid(0) == getpid());
    return (pid_t)info->ssi_pid != program;
}

static void take_signal(struct foreground *run)
{
    struct signalfd_siginfo info;
    if (read(run->signals, &info, sizeof info) != sizeof info || info.ssi_signo == SIGPIPE)
        return;
    if (info.ssi_signo == SIGCHLD) {
        if (run->pid &&
            wait4(run->pid, &run->result->wait_status, WNOHANG, &run->usage) == run->pid) {
            run->result->ended = clock_seconds();
            run->pid = 0;
        }
    } else if (!run->pid) { /* stop waiting for descendants that still hold the pipes */
        fd_close(&run->output.from);
        fd_close(&run->errors.from);
    } else if (is_for_program(&info, run->pid)) {
        kill(run->pid, (int)info.ssi_signo);
    }
}

static void relay_until_exit(struct foreground *run)
{
    while (run->pid || run->output.from >= 0 || run->errors.from >= 0) {
        struct pollfd watched[] = {{.fd = run->output.from, .events = POLLIN},
                                   {.fd = run->errors.from, .events = POLLIN},
                                   {.fd = run->signals, .events = POLLIN}};
        poll(watched, G_N_ELEMENTS(watched), -1);
        if (watched[0].revents)
            relay_copy(&run->output);
        if (watched[1].revents)
            relay_copy(&run->errors);
        if (watched[2].revents)
            take_signal(run);
    }
}

bool foreground_run(struct child_spec spec, struct output_patterns patterns,
                    struct foreground_result *result, GError **error)
{
    static const int taken[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                                SIGUSR2, SIGALRM, SIGPIPE, 0};
    struct foreground run = {
        .pid = -1,
        .result = result,
        .signals = child_signals_open(taken, error),
        .output = {.from = -1, .to = STDOUT_FILENO},
        .errors = {.from = -1, .to = STDERR_FILENO},
    };
    output_reader_init(&run.output.reader, patterns);
    output_reader_init(&run.errors.reader, patterns);
    struct event_counters counters = {0};
    spec.output = spec.errors = -1;
    if (run.signals >= 0 &&
        (!output_patterns_exist(patterns) || (relay_open(&run.output, &spec.output, error) &&
                                              relay_open(&run.errors, &spec.errors, error))))
        run.pid = event_counters_start_child(&counters, hardware_events, &spec, error);
    fd_close(&spec.output);
    fd_close(&spec.errors);

    bool started = run.pid > 0;
    if (started)
        relay_until_exit(&run);
    fd_close(&run.signals);
    struct counters counted = event_counters_read(&counters);
    result->figures = (struct output_figures){NAN, child_counters(&run.usage)};
    result->why_no_hardware_counters = event_counters_why_not(&counters);
    counters_overlay(&result->figures.counters, &counted);
    event_counters_close(&counters);
    relay_finish(&run.errors, &result->figures);
    relay_finish(&run.output, &result->figures);
    return started;
}

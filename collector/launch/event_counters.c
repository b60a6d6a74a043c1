#include "launch/event_counters.h"

#include "base/file.h"
#include "base/name.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

const struct counted_event hardware_events[COUNTED_EVENTS] = {
    {COUNTER_INSTRUCTIONS, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {COUNTER_CYCLES, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {COUNTER_CACHE_MISSES, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
};

/* For the calling thread's children, each from its exec. Returns -1 with errno set. */
static int open_event(unsigned type, unsigned config)
{
    /* A filter such as systemd's kills for this call. */
    if (prctl(PR_GET_SECCOMP) != 0) {
        errno = EPERM;
        return -1;
    }
    struct perf_event_attr event = {
        .type = type,
        .size = sizeof event,
        .config = config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = true,
        .inherit = true,
        .enable_on_exec = true,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

int event_counters_refusal(unsigned type, unsigned config)
{
    AUTO_CLOSE int file = open_event(type, config);
    return file < 0 ? errno : 0;
}

struct start {
    struct event_counters *counters;
    const struct child_spec *spec;
    GError **error;
};

static void *start_counted(void *data)
{
    const struct start *start = data;
    struct event_counters *counters = start->counters;
    for (unsigned i = 0; i < COUNTED_EVENTS; i++)
        counters->files[i] = open_event(counters->events[i].type, counters->events[i].config);
    return GINT_TO_POINTER(child_start(start->spec, start->error));
}

pid_t event_counters_start_child(struct event_counters *counters,
                                 const struct counted_event *events, const struct child_spec *spec,
                                 GError **error)
{
    int cause = events ? event_counters_refusal(events->type, events->config) : 0;
    *counters = (struct event_counters){.events = cause ? NULL : events, .cause = cause};
    if (!counters->events)
        return child_start(spec, error);
    /* In a thread of its own, or programs that are started later would inherit the counters too. */
    struct start start = {counters, spec, error};
    return GPOINTER_TO_INT(g_thread_join(g_thread_new("launch", start_counted, &start)));
}

double event_counters_scale(double count, double time_enabled, double time_running)
{
    return time_running > 0 ? count * time_enabled / time_running : NAN;
}

struct counters event_counters_read(const struct event_counters *counters)
{
    struct counters counts = counters_unknown();
    for (unsigned i = 0; counters->events && i < COUNTED_EVENTS; i++) {
        uint64_t figures[3];
        if (read(counters->files[i], figures, sizeof figures) == sizeof figures)
            counts.values[counters->events[i].counter] =
                event_counters_scale((double)figures[0], (double)figures[1], (double)figures[2]);
    }
    return counts;
}

void event_counters_close(struct event_counters *counters)
{
    for (unsigned i = 0; counters->events && i < COUNTED_EVENTS; i++)
        fd_close(&counters->files[i]);
}

const char *event_counters_why_not(const struct event_counters *counters)
{
    switch (counters->cause) {
    case 0:
        return NULL;
    case ENOENT:
    case EOPNOTSUPP:
    case ENOSYS:
        return "this machine has no hardware counters, as many virtual ones have not";
    case EACCES:
        return "kernel.perf_event_paranoid is over 2";
    case EPERM:
        return "a seccomp filter is set, as in most containers";
    default:
        return name_printf("perf_event_open failed: %s", g_strerror(counters->cause));
    }
}

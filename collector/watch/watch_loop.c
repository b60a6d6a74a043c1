#include "watch/watch_loop.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/file.h"
#include "base/name.h"
#include "input/dump/catalogue.h"
#include "watch/target.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

/* The CPU seconds that a tick may take on average. Where they take more, they come less often. At
 * 250 Hz this is 0.7% of one CPU. A short run may spend the savings, and so gets the full rate. */
static const double tick_budget = 28e-6, most_savings = 0.01;

/* Time on a CPU that nothing else wants slows the program far less, and counts for this much. */
static const double idle_cpu_price = 0.15;

static const double housekeeping_interval = 1;

struct watch {
    const struct watch_request *request;
    struct watch_file file;
    int notifications;   /* inotify's, or -1, and then the directory is listed at each tick */
    char *prefix;        /* of the names of the run's dumps */
    GHashTable *listed;  /* the set of the paths that a listing has shown */
    GHashTable *early;   /* and of those of dumps that are not ready to be watched */
    GHashTable *targets; /* by pid */
    const char *problem;
    double savings, cpu_spent;
    int load_file; /* /proc/loadavg */
    double cpus;   /* that the newest process may use */
};

static const char *refusal(const struct target *target)
{
    if (target->error == EPERM || target->error == EACCES)
        return "the kernel would not let it read a process: one that has changed user or is not "
               "dumpable, or any process if kernel.yama.ptrace_scope is over 1";
    if (target->error == ESRCH || target->error == ENOENT)
        return "a process was not to be found in /proc, as one in a pid namespace of its own is "
               "not";
    return name_printf("it could not read /proc (%s)", g_strerror(target->error));
}

static void drop(struct watch *watch, struct target *target, struct tick tick)
{
    if (target->error && !watch->problem)
        watch->problem = refusal(target);
    target_close(target, tick);
}

static void list_dumps(struct watch *watch)
{
    g_autoptr(GPtrArray) paths =
        catalogue_dump_paths(watch->request->directory, watch->request->run_id);
    FOR_EACH (char, path, paths)
        if (g_hash_table_add(watch->listed, g_strdup(path)))
            g_hash_table_add(watch->early, g_strdup(path));
}

static void read_notifications(struct watch *watch)
{
    _Alignas(struct inotify_event) char events[16 << 10];
    ssize_t length =
        watch->notifications < 0 ? 0 : read(watch->notifications, events, sizeof events);
    for (const char *at = events; at < events + MAX(length, 0);) {
        const struct inotify_event *event = (const void *)at;
        if (event->mask & IN_Q_OVERFLOW)
            list_dumps(watch);
        else if (event->len && g_str_has_prefix(event->name, watch->prefix) &&
                 g_str_has_suffix(event->name, DUMP_SUFFIX))
            g_hash_table_add(watch->early,
                             g_build_filename(watch->request->directory, event->name, NULL));
        at += sizeof *event + event->len;
    }
}

static void open_new_targets(struct watch *watch, struct tick tick)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, watch->early);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);) {
        bool is_early;
        struct target *target = target_open(path, &watch->file, &is_early);
        if (!is_early)
            g_hash_table_iter_remove(&iterator);
        if (!target)
            continue;
        watch->cpus = target->dump->milli_cpus / 1000.0;
        void *pid = GUINT_TO_POINTER(target->process.image.pid);
        struct target *replaced = g_hash_table_lookup(watch->targets, pid);
        if (replaced)
            drop(watch, replaced, tick);
        g_hash_table_insert(watch->targets, pid, target);
    }
}

static void sample_targets(struct watch *watch, struct tick tick, bool keeps_house)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, watch->targets);
    for (struct target *target; g_hash_table_iter_next(&iterator, NULL, (void **)&target);) {
        if (!target_sample(target, tick) || (keeps_house && !target_exists(target))) {
            drop(watch, target, tick);
            g_hash_table_iter_remove(&iterator);
        } else if (keeps_house) {
            watch_image_flush(&target->process.image, tick.now_ns);
        }
    }
}

/* The kernel counts the threads that are running or ready, the watcher among them. */
static bool has_cpu_to_itself(const struct watch *watch)
{
    char text[128] = "";
    if (pread(watch->load_file, text, sizeof text - 1, 0) <= 0 || !strchr(text, '/'))
        return false;
    *strchr(text, '/') = '\0';
    return g_ascii_strtod(strrchr(text, ' ') ?: text, NULL) <= watch->cpus;
}

/* The seconds to the next tick. They are random, so as not to keep step with the program. */
static double next_interval(struct watch *watch, double last_interval)
{
    struct timespec cpu;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    double spent = (double)cpu.tv_sec + (double)cpu.tv_nsec / 1e9;
    double share = tick_budget * watch->request->hz;
    double price =
        watch->savings < most_savings / 2 && has_cpu_to_itself(watch) ? idle_cpu_price : 1;
    watch->savings = fmin(
        watch->savings + share * last_interval - price * (spent - watch->cpu_spent), most_savings);
    watch->cpu_spent = spent;
    /* A debt is paid off over many ticks, so that one dear sample does not blind the next. */
    const double ticks_to_repay = 32;
    double mean = fmax(1.0 / watch->request->hz, -watch->savings / share / ticks_to_repay);
    return mean * g_random_double_range(0.5, 1.5);
}

/* Returns false if the watch is to end. */
static bool pause_for(const struct watch *watch, double seconds)
{
    struct timespec span = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    int ready = ppoll(&(struct pollfd){watch->request->socket, POLLIN, 0}, 1, &span, NULL);
    return ready == 0 || (ready < 0 && errno == EINTR);
}

static void tick_until_told(struct watch *watch)
{
    double last = clock_seconds(), kept_house = last, interval = 0;
    for (bool goes_on = true; goes_on && !watch->file.error;) {
        goes_on = pause_for(watch, next_interval(watch, interval));
        double now = clock_seconds();
        interval = now - last;
        last = now;
        struct tick tick = {NANOSECONDS(now), MAX(NANOSECONDS(interval), 1)};
        bool keeps_house = now - kept_house >= housekeeping_interval;
        if (watch->notifications < 0)
            list_dumps(watch);
        read_notifications(watch);
        open_new_targets(watch, tick);
        sample_targets(watch, tick, keeps_house);
        if (keeps_house) {
            watch_file_flush(&watch->file);
            kept_house = now;
        }
    }
    FOR_EACH_VALUE (struct target, target, watch->targets)
        drop(watch, target, (struct tick){NANOSECONDS(last), MAX(NANOSECONDS(interval), 1)});
}

const char *watch_loop_run(const struct watch_request *request)
{
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) early = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
    g_autofree char *prefix = g_strdup_printf("%016" PRIx64, request->run_id);
    AUTO_CLOSE int load_file = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
    struct watch watch = {.request = request,
                          .load_file = load_file,
                          .notifications = inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
                          .prefix = prefix,
                          .listed = listed,
                          .early = early,
                          .targets = targets,
                          .savings = most_savings};
    /* A user may have only so many, and editors and build tools use them up. */
    if (inotify_add_watch(watch.notifications, request->directory, IN_CREATE) < 0)
        fd_close(&watch.notifications);
    watch_file_init(&watch.file, request->directory, request->run_id, request->hz);
    send(request->socket, "", 1, MSG_NOSIGNAL);
    tick_until_told(&watch);
    watch_file_close(&watch.file);
    if (watch.file.error)
        return name_printf("it could not go on writing its file (%s)",
                           g_strerror(watch.file.error));
    return watch.problem;
}

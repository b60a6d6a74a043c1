#include "launch/planned_run.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/name.h"
#include "input/dump/catalogue.h"
#include "input/launch_notes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

const char *planned_run_default_directory(const char *stem)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *name = g_strdup_printf("shiftprof-%s-%s-%d", stem, time, getpid());
    return name_intern_raw(name);
}

bool planned_run_init(struct planned_run *run, const char *directory, GError **error)
{
    if (g_mkdir_with_parents(directory, S_IRWXU) != 0 || access(directory, W_OK | X_OK) != 0)
        return fail(error, "cannot record into %s: %s. Name another directory with -o.", directory,
                    g_strerror(errno));
    /* Not canonicalized: ".." may follow a symbolic link. */
    g_autofree char *here = g_get_current_dir();
    g_autofree char *absolute =
        g_build_filename(g_path_is_absolute(directory) ? "/" : here, directory, NULL);
    uint64_t id = (uint64_t)g_random_int() << 32 | g_random_int();
    *run = (struct planned_run){name_intern_raw(absolute), id};
    return true;
}

char **planned_run_environment(const struct planned_run *run, const char *agent, char **environment)
{
    const char *others = g_environ_getenv(environment, "LD_PRELOAD");
    g_autofree char *preload = g_strjoin(":", agent, others && *others ? others : NULL, NULL);
    g_autofree char *membership = g_strdup_printf("%016" PRIx64 ":%016" PRIx64 ":%s", run->id,
                                                  run_out_hash(run->directory), run->directory);
    environment = g_environ_setenv(environment, "LD_PRELOAD", preload, TRUE);
    environment = g_environ_setenv(environment, "SHIFTPROF_OUT", run->directory, TRUE);
    return g_environ_setenv(environment, RUN_VARIABLE, membership, TRUE);
}

static bool write_shared(const struct planned_run *run, off_t field, const void *value, size_t size,
                         GError **error)
{
    g_autofree char *path = run_path(run->directory, run->id, RUN_FILE_SUFFIX);
    AUTO_CLOSE int file =
        open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return (file >= 0 && pwrite(file, value, size, field) == (ssize_t)size) ||
           fail(error, "cannot write %s: %s.", path, g_strerror(errno));
}

bool planned_run_mark(const struct planned_run *run, enum region_edge edge, GError **error)
{
    off_t field = edge == REGION_BEGIN ? offsetof(struct run_file, region_begin_ns)
                                       : offsetof(struct run_file, region_end_ns);
    off_t check_field = edge == REGION_BEGIN ? offsetof(struct run_file, region_begin_check)
                                             : offsetof(struct run_file, region_end_check);
    uint64_t now = NANOSECONDS(clock_seconds()), check = ~now;
    return write_shared(run, field, &now, sizeof now, error) &&
           write_shared(run, check_field, &check, sizeof check, error);
}

void planned_run_name_watcher(const struct planned_run *run, int pid)
{
    struct stat pid_namespace = {0};
    stat("/proc/self/ns/pid", &pid_namespace);
    uint32_t fields[] = {(uint32_t)pid, (uint32_t)pid_namespace.st_ino};
    g_autofree char *path = run_path(run->directory, run->id, RUN_FILE_SUFFIX);
    if (pid || planned_run_has_dump(run))
        write_shared(run, offsetof(struct run_file, watcher_pid), fields, sizeof fields, NULL);
    else
        unlink(path);
}

bool planned_run_dilate(const struct planned_run *run, GError **error)
{
    uint64_t yes = true;
    return write_shared(run, offsetof(struct run_file, is_dilated), &yes, sizeof yes, error);
}

bool planned_run_has_dump(const struct planned_run *run)
{
    g_autoptr(GPtrArray) dumps = catalogue_dump_paths(run->directory, run->id);
    return dumps->len > 0;
}

void planned_run_discount_agent(const struct planned_run *run, struct counters *counters)
{
    struct run_file shared =
        run->directory ? run_file_read(run->directory, run->id) : (struct run_file){0};
    counters->minor_faults -= fmin(counters->minor_faults, (double)shared.own_minor_faults);
    counters->major_faults -= fmin(counters->major_faults, (double)shared.own_major_faults);
}

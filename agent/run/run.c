#include "run/run.h"

#include "base/clock.h"
#include "base/os.h"
#include "base/text.h"
#include "dump/file.h"
#include "run/cpus.h"
#include "run/environment.h"
#include "run/message.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ID_DIGITS = 16
};

static struct {
    uint64_t id, out_hash;
    bool started_here;
    bool may_print; /* only the first process does: a later one's output may be captured */
    struct run_file *file;
} run;

static LARGE char directory[PATH_MAX], variable_entry[PATH_MAX + 64];

/* Returns the directory, or NULL unless SHIFTPROF_RUN names a run that is ours to join. */
static const char *parse_inherited(const struct settings *settings, uint64_t *id)
{
    const char *cursor = settings->run ? settings->run : "";
    *id = text_read_number(&cursor, 16);
    if (!(cursor = text_after(cursor, ":")) ||
        text_read_number(&cursor, 16) != run_out_hash(settings->out))
        return NULL;
    return text_after(cursor, ":/") || text_after(cursor, "+/") ? cursor + 1 : NULL;
}

bool run_is_inherited(const struct settings *settings)
{
    uint64_t id;
    return parse_inherited(settings, &id);
}

bool run_is_first_process(const struct settings *settings)
{
    uint64_t id;
    const char *inherited = parse_inherited(settings, &id);
    return !inherited || inherited[-1] == ':';
}

static void write_variable(uint64_t id)
{
    struct text variable = TEXT_IN(variable_entry);
    text_add(&variable, RUN_VARIABLE "=");
    text_add_digits(&variable, id, 16, ID_DIGITS);
    text_add(&variable, ":");
    text_add_digits(&variable, run.out_hash, 16, ID_DIGITS);
    text_add(&variable, "+");
    text_add(&variable, directory);
}

void run_close_to_descendants(void)
{
    if (!run.id)
        return;
    write_variable(0);
    environment_replace(variable_entry);
}

/* As 20261225T113000Z. localtime() would read files, and fix the program's time zone early. */
static void add_time(struct text *text)
{
    enum {
        DAY = 86400,
        ERA_DAYS = 146097,
        DAYS_FROM_YEAR_0 = 719468
    };
    uint64_t now = os_clock(CLOCK_REALTIME) / SECOND, days = now / DAY + DAYS_FROM_YEAR_0;
    uint64_t of_era = days % ERA_DAYS;
    uint64_t year = (of_era - of_era / 1460 + of_era / 36524 - of_era / (ERA_DAYS - 1)) / 365;
    uint64_t from_march = of_era - (365 * year + year / 4 - year / 100);
    uint64_t months = (5 * from_march + 2) / 153;
    text_add_digits(text, days / ERA_DAYS * 400 + year + (months >= 10), 10, 4);
    text_add_digits(text, (months + 2) % 12 + 1, 10, 2);
    text_add_digits(text, from_march - (153 * months + 2) / 5 + 1, 10, 2);
    text_add(text, "T");
    text_add_digits(text, now % DAY / 3600 * 10000 + now % 3600 / 60 * 100 + now % 60, 10, 6);
    text_add(text, "Z");
}

static void choose_directory(const char *out, const char *program)
{
    struct text path = TEXT_IN(directory);
    if (!out || out[0] != '/') {
        OS_CALL(SYS_getcwd, directory, sizeof directory);
        path.length = strlen(directory);
        text_add(&path, path.length == 1 ? "" : "/");
    }
    if (out) {
        text_add(&path, out);
    } else {
        text_add(&path, "shiftprof-");
        text_add(&path, program);
        text_add(&path, "-");
        add_time(&path);
        text_add(&path, "-");
        text_add_number(&path, (uint64_t)OS_CALL(SYS_getpid));
    }
    while (path.length > 1 && directory[path.length - 1] == '/')
        directory[--path.length] = '\0';
}

static int make_directories(void)
{
    long result = OS_CALL(SYS_mkdirat, AT_FDCWD, directory, 0700);
    if (result == -ENOENT) {
        for (char *slash = directory; (slash = strchr(slash + 1, '/'));) {
            *slash = '\0';
            OS_CALL(SYS_mkdirat, AT_FDCWD, directory, 0700);
            *slash = '/';
        }
        result = OS_CALL(SYS_mkdirat, AT_FDCWD, directory, 0700);
    }
    return result == -EEXIST ? 0 : (int)result;
}

int run_open_directory(void)
{
    int fd = os_open(AT_FDCWD, directory, O_PATH | O_NOFOLLOW);
    struct stat status = {0};
    if (fd < 0 || OS_CALL(SYS_fstat, fd, &status) != 0 || S_ISDIR(status.st_mode))
        return fd;
    os_close(fd);
    if (S_ISLNK(status.st_mode) && status.st_uid != OS_CALL(SYS_geteuid) && status.st_uid != 0)
        return -EMLINK;
    return os_open(AT_FDCWD, directory, O_PATH | O_DIRECTORY);
}

static int open_for_run(int directory_fd, const char *suffix, int flags)
{
    char name_buffer[2 * ID_DIGITS];
    struct text name = TEXT_IN(name_buffer);
    text_add_digits(&name, run.id, 16, ID_DIGITS);
    text_add(&name, suffix);
    return os_open(directory_fd, name.start, O_RDWR | O_NOFOLLOW | O_NONBLOCK | flags);
}

static int map_run_file(int directory_fd)
{
    if (os_file_size_limit() < SETTINGS_MIN_SIZE)
        return -EFBIG;
    int fd = open_for_run(directory_fd, RUN_FILE_SUFFIX, O_CREAT);
    if (fd < 0)
        return fd;

    struct stat status = {0};
    struct run_file *file = NULL;
    long error = OS_CALL(SYS_fstat, fd, &status);
    if (status.st_size < (off_t)sizeof *file)
        error = OS_CALL(SYS_ftruncate, fd, sizeof *file);
    if (!error)
        error = os_map_file((void **)&file, sizeof *file, MAP_SHARED, fd);
    os_close(fd);
    if (!error && (error = os_reserve_pages(file, sizeof *file)) == 0)
        run.file = file;
    return (int)error;
}

static void note_dropped_process(int error)
{
    if (!run.file)
        return;
    uint32_t none = 0;
    ADD(run.file->processes_dropped, 1);
    ADD(run.file->processes_check, 1);
    run.may_print &= CAS(run.file->first_error, &none, (uint32_t)-error);
}

/* A program that names a tracer of its own replaces this one, and then goes unwatched. */
static void admit_watcher(void)
{
    struct stat pid_namespace = {0};
    uint32_t watcher = LOAD(run.file->watcher_pid);
    if (watcher && OS_CALL(SYS_newfstatat, AT_FDCWD, "/proc/self/ns/pid", &pid_namespace, 0) == 0 &&
        (uint32_t)pid_namespace.st_ino == run.file->watcher_pid_namespace)
        OS_CALL(SYS_prctl, PR_SET_PTRACER, watcher, 0, 0, 0);
}

int run_create_dump(const struct settings *settings, const char *program, int pid)
{
    char name_buffer[NAME_MAX / 2];
    struct text name = TEXT_IN(name_buffer);
    text_add_digits(&name, run.id, 16, ID_DIGITS);
    text_add(&name, "-");
    text_add(&name, program);
    text_add(&name, "-");
    text_add_number(&name, (uint64_t)pid);

    int directory_fd = run_open_directory();
    int error = directory_fd < 0 ? directory_fd : run.file ? 0 : map_run_file(directory_fd);
    struct dump_plan plan = {directory, name.start, settings->size, settings->run_size, run.file};
    if (!error && (error = dump_create(&plan, directory_fd)) == 0)
        dump->run_id = run.id;
    os_close(directory_fd);
    if (error)
        note_dropped_process(error);
    else
        admit_watcher();
    return error;
}

static const char *explain(int error)
{
    switch (error) {
    case EMLINK:
        return "it is another user's symbolic link";
    case ENODEV:
    case EINVAL:
        return "its file system cannot map files";
    default:
        return strerror(error);
    }
}

static void print_failure(int error)
{
    if (error == ENOMEM)
        message_print("not recording: too little memory or address space is left", NULL);
    else if (error == EFBIG)
        message_print("not recording: the limit on file size (ulimit -f) is under 128K", NULL);
    else
        message_print("not recording: cannot write to ", directory, ": ", explain(error),
                      ". Set SHIFTPROF_OUT to another place.", NULL);
}

void run_report_failure(int error)
{
    if (run.may_print)
        print_failure(-error);
    run_close_to_descendants();
}

void run_report_instrumented(const char *program, const char *tool)
{
    int directory_fd = run_open_directory();
    if (directory_fd >= 0 && map_run_file(directory_fd) == 0) {
        run.may_print &= ADD(run.file->processes_instrumented, 1) == 0;
        ADD(run.file->processes_check, 1);
    }
    os_close(directory_fd);
    if (run.may_print)
        message_print("not recording ", program, ": it runs under ", tool, NULL);
}

bool run_join(const struct settings *settings, const char *program, int argc, char **argv)
{
    run.out_hash = run_out_hash(settings->out);
    run.may_print = run_is_first_process(settings);
    const char *inherited = parse_inherited(settings, &run.id);
    if (inherited) {
        struct text path = TEXT_IN(directory);
        text_add(&path, inherited);
        if (run.may_print) {
            write_variable(run.id);
            environment_replace(variable_entry);
        }
        return run.id != 0;
    }

    run.started_here = true;
    OS_CALL(SYS_getrandom, &run.id, sizeof run.id, GRND_NONBLOCK);
    run.id = (run.id ^ os_clock(CLOCK_REALTIME)) | 1;
    choose_directory(settings->out, program);
    write_variable(run.id);
    environment_add(variable_entry, argc, argv);
    int error = make_directories();
    if (error)
        run_report_failure(error);
    return !error;
}

void run_announce(void)
{
    struct winsize size;
    if (run.started_here && OS_CALL(SYS_ioctl, STDERR_FILENO, TIOCGWINSZ, &size) == 0)
        message_print("recording to ", directory, NULL);
}

struct dilation *run_map_dilation(void)
{
    if (!run.file->is_dilated)
        return NULL;
    int directory_fd = run_open_directory(), fd = open_for_run(directory_fd, DILATION_SUFFIX, 0);
    struct stat status = {0};
    struct dilation *file = NULL;
    OS_CALL(SYS_fstat, fd, &status);
    size_t size = (size_t)status.st_size;
    bool is_whole = size >= sizeof *file &&
                    os_map_file((void **)&file, size, MAP_SHARED, fd) == 0 &&
                    file->version == DILATION_VERSION &&
                    file->range_count <= (size - sizeof *file) / sizeof *file->ranges;
    os_close(fd);
    os_close(directory_fd);
    return is_whole ? file : NULL;
}

uint32_t run_allowed_milli_cpus(void)
{
    return cpus_allowed_in_thousandths(&run.file->cpu_quota);
}

bool run_counter_is_reliable(void)
{
    if (!LOAD(run.file->clock_source))
        STORE(run.file->clock_source, clock_counter_is_reliable() ? 1 : 2);
    return LOAD(run.file->clock_source) == 1;
}

enum dump_phase run_phase(void)
{
    return LOAD(run.file->region_end_ns)     ? DUMP_AFTER_REGION
           : LOAD(run.file->region_begin_ns) ? DUMP_IN_REGION
                                             : DUMP_BEFORE_REGION;
}

void run_mark_region(bool inside)
{
    uint64_t unset = 0, now_ns = clock_now();
    if (CAS(*(inside ? &run.file->region_begin_ns : &run.file->region_end_ns), &unset, now_ns))
        STORE(*(inside ? &run.file->region_begin_check : &run.file->region_end_check), ~now_ns);
    run_copy_region();
}

void run_copy_region(void)
{
    dump->region_begin_ns = LOAD(run.file->region_begin_ns);
    dump->region_end_ns = LOAD(run.file->region_end_ns);
}

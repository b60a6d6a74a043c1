#include "dump/file.h"

#include "base/os.h"
#include "base/text.h"
#include "dump/checks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <shiftprof_settings.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum {
    MIN_STEP = 8 << 10,
    MAX_STEP = 128 << 10,
    MAX_IMAGES_OF_A_PID = 100000,
};

/* In place of the head of the next record: no record has this one, so none can be added. */
static const uint32_t closed_head = UINT32_MAX;

struct dump_header *dump;

static LARGE char file_path[PATH_MAX];

static struct {
    dev_t device;
    ino_t inode;
    uint64_t size;
    uint64_t reserved; /* bytes that have their place on disk */
    uint64_t run_size;
    struct run_file *run;
    struct os_faults claimed;
    bool closed, was_cut;
} file;

uint64_t dump_size(void)
{
    return file.size;
}

bool dump_run_is_nearly_full(void)
{
    return LOAD(file.run->bytes_used) > file.run_size / 4 * 3;
}

void dump_claim_faults(struct os_faults since)
{
    struct os_faults now = os_faults();
    if (now.minor < since.minor || now.major < since.major)
        return;
    ADD(file.claimed.minor, now.minor - since.minor);
    ADD(file.claimed.major, now.major - since.major);
    ADD(file.run->own_minor_faults, now.minor - since.minor);
    ADD(file.run->own_major_faults, now.major - since.major);
}

struct os_faults dump_claimed_faults(void)
{
    return (struct os_faults){LOAD(file.claimed.minor), LOAD(file.claimed.major)};
}

/* Makes the first `bytes` safe to write. */
static int reserve(uint64_t bytes)
{
    for (uint64_t reserved = LOAD(file.reserved); reserved < bytes;) {
        uint64_t step = min(reserved / 4, MAX_STEP);
        uint64_t wanted = min(round_up(max(bytes, reserved + step), MIN_STEP), file.size);
        uint64_t more = wanted - reserved;
        bool run_has_room = ADD(file.run->bytes_used, more) + more <= file.run_size;
        uint64_t from = round_down(reserved, OS_LARGEST_PAGE);
        struct os_faults before = os_faults();
        int error = run_has_room ? os_reserve_pages((char *)dump + from, wanted - from) : -EDQUOT;
        dump_claim_faults(before);
        if (!error && CAS(file.reserved, &reserved, wanted))
            break;
        ADD(file.run->bytes_used, -more);
        if (error)
            return error;
    }
    return 0;
}

static int create_unique(const struct dump_plan *plan, int directory_fd)
{
    int fd = -EEXIST;
    for (unsigned image = 1; fd == -EEXIST && image <= MAX_IMAGES_OF_A_PID; image++) {
        struct text path = TEXT_IN(file_path);
        text_add(&path, plan->directory);
        text_add(&path, "/");
        const char *name = path.start + path.length;
        text_add(&path, plan->name);
        text_add(&path, "-");
        text_add_number(&path, image);
        text_add(&path, DUMP_SUFFIX);
        fd = text_is_full(&path) ? -ENAMETOOLONG
                                 : os_open(directory_fd, name, O_RDWR | O_CREAT | O_EXCL);
    }
    return fd;
}

static int map_new_file(int fd)
{
    struct stat status = {0};
    OS_CALL(SYS_fstat, fd, &status);
    file.device = status.st_dev;
    file.inode = status.st_ino;
    /* The lock lasts as long as the mapping, and tells readers that the process is alive. */
    OS_CALL(SYS_flock, fd, LOCK_EX | LOCK_NB);
    int error = (int)OS_CALL(SYS_ftruncate, fd, file.size);
    if (error || (error = os_map_file((void **)&dump, file.size, MAP_SHARED, fd)))
        return error;
    OS_CALL(SYS_madvise, dump, file.size, MADV_RANDOM); /* no read-ahead of holes */
    return reserve(sizeof *dump + checks_room(sizeof *dump));
}

/* Fails if the process has since changed its user or root, or the file has been moved. */
static int open_again(void)
{
    struct stat status = {0};
    int fd = os_open(AT_FDCWD, file_path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    OS_CALL(SYS_fstat, fd, &status);
    if (status.st_dev == file.device && status.st_ino == file.inode)
        return fd;
    os_close(fd);
    return -ENOENT;
}

/* An overlay, as in a container, maps the file beneath it, and so drops its own lock at close.
 * Readers then look for the mapping itself, and need to know whether they could see it. */
static void check_lock(void)
{
    int fd = open_again();
    bool is_locked = OS_CALL(SYS_flock, fd, LOCK_SH | LOCK_NB) == -EWOULDBLOCK;
    os_close(fd);
    if (is_locked)
        return;
    struct stat status = {0};
    OS_CALL(SYS_newfstatat, AT_FDCWD, "/proc/self/ns/pid", &status, 0);
    dump->pid_namespace = (uint32_t)status.st_ino;
    dump_set_flag(DUMP_NOT_LOCKED);
}

int dump_create(const struct dump_plan *plan, int directory_fd)
{
    /* Where address space is limited, nearly all of it is left to the program. */
    uint64_t allowed = min(os_file_size_limit(), os_limit(RLIMIT_AS) / 32);
    file.size = min(plan->size, allowed) / MIN_STEP * MIN_STEP;
    file.reserved = 0;
    file.run_size = plan->run_size;
    file.run = plan->run;
    file.closed = false;
    file.claimed = (struct os_faults){0};
    if (file.size < SETTINGS_MIN_SIZE)
        return -EFBIG;

    int fd = create_unique(plan, directory_fd);
    if (fd < 0)
        return fd;
    int error = map_new_file(fd);
    os_close(fd);
    if (error) {
        dump_forget();
        OS_CALL(SYS_unlinkat, directory_fd, strrchr(file_path, '/') + 1, 0);
        return error;
    }
    dump->version = DUMP_VERSION;
    dump->header_size = sizeof *dump;
    dump->status = DUMP_RUNNING;
    dump->top = sizeof *dump / DUMP_WORD;
    check_lock();
    return 0;
}

void dump_forget(void)
{
    if (dump)
        OS_CALL(SYS_munmap, dump, file.size);
    dump = NULL;
}

/* Whoever writes the head at the top owns the record, and anyone may then move the top past it.
 * So no thread waits for another, and a kill at any moment leaves no gap among the records. */
static void *claim_top(uint32_t head)
{
    for (;;) {
        dump_ref top = LOAD(dump->top);
        uint32_t *record = dump_at(top), found = 0;
        if (head != closed_head) {
            uint64_t end = ((uint64_t)top + dump_head_words(head)) * DUMP_WORD;
            uint64_t needed = end + checks_room(end);
            if (needed > file.size || LOAD(file.closed))
                return NULL;
            int error = reserve(needed);
            if (error) {
                dump_set_flag(error == -EDQUOT ? DUMP_RUN_FULL : DUMP_DISK_FULL);
                return NULL;
            }
        }
        bool won = CAS(*record, &found, head);
        uint32_t placed = won ? head : found;
        if (placed != closed_head)
            CAS(dump->top, &top, top + dump_head_words(placed));
        if (won || placed == closed_head)
            return won ? record : NULL;
    }
}

void *dump_allocate(size_t size)
{
    return claim_top(dump_head(DUMP_UNFINISHED, size));
}

void dump_publish(void *record, enum dump_tag tag)
{
    uint32_t *head = record;
    STORE(*head, dump_head(tag, (size_t)dump_head_words(LOAD(*head)) * DUMP_WORD));
}

/* Other threads keep running until the process is gone. Leaves them a private copy to write on,
 * and returns a new view of the file, or NULL. */
static struct dump_header *detach_other_writers(int fd)
{
    void *view = NULL, *copy = dump;
    if (os_map_file(&view, file.reserved, MAP_SHARED, fd) != 0 ||
        os_map_file(&copy, file.size, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, fd) != 0)
        return NULL;
    return view;
}

void dump_close(enum dump_status status, enum dump_writers writers)
{
    STORE(file.closed, true);
    claim_top(closed_head);
    STORE(dump->status, status);

    int fd = open_again();
    uint64_t used = ((uint64_t)dump->top + 1) * DUMP_WORD;
    struct dump_header *view = writers == DUMP_DETACH_OTHERS ? detach_other_writers(fd) : NULL;
    if (view || writers == DUMP_SOLE_WRITER)
        used = checks_append(view ?: dump);

    file.was_cut = used <= os_file_size_limit() && OS_CALL(SYS_ftruncate, fd, used) == 0;
    if (file.was_cut) {
        ADD(file.run->bytes_used, used - file.reserved);
        STORE(file.reserved, used);
    }
    os_close(fd);
}

void dump_reopen(void)
{
    int fd = open_again();
    bool regrown = !file.was_cut || (file.size <= os_file_size_limit() &&
                                     OS_CALL(SYS_ftruncate, fd, file.size) == 0);
    os_close(fd);
    STORE(dump->status, DUMP_RUNNING);
    checks_remove(dump);
    if (!regrown) {
        dump_set_flag(DUMP_DISK_FULL);
        return;
    }
    STORE(*(uint32_t *)dump_at(dump->top), 0);
    STORE(file.closed, false);
}

#include "run/binaries.h"

#include "base/mappings.h"
#include "base/os.h"
#include "run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <shiftprof_run.h>
#include <sys/auxv.h>
#include <sys/stat.h>

void binaries_find_path(struct text *path, const char *loader_name, uintptr_t address)
{
    if (address == getauxval(AT_SYSINFO_EHDR))
        text_add(path, "[vdso]");
    else if (!loader_name[0] && getauxval(AT_BASE)) /* unless the loader was run as the program */
        path->length = os_read_link("/proc/self/exe", path->start, path->size);
    else if (loader_name[0] != '/')
        mappings_find(address, &(struct mapping){0}, path);
    if (!path->length)
        text_add(path, *loader_name ? loader_name : (const char *)getauxval(AT_EXECFN));
}

void binaries_add_key(struct text *key, const char *path, const char *build_id)
{
    struct stat status = {0};
    if (*build_id || OS_CALL(SYS_newfstatat, AT_FDCWD, path, &status, 0) != 0) {
        text_add(key, build_id);
        return;
    }
    text_add_number(key, (uint64_t)status.st_size);
    text_add(key, "-");
    text_add_number(key, os_nanoseconds(status.st_mtim));
}

static bool is_the_systems(const char *path)
{
    static const char *const places[] = {"/usr/",  "/lib/",       "/lib64/",    "/bin/",
                                         "/sbin/", "/nix/store/", "/gnu/store/"};
    for (size_t i = 0; i < LENGTH(places); i++)
        if (text_after(path, places[i]))
            return !text_after(path, "/usr/local/") && !text_after(path, "/usr/src/");
    return false;
}

static bool send_all(int to, int from, uint64_t size)
{
    for (long sent; size > 0; size -= (uint64_t)sent)
        if ((sent = OS_CALL(SYS_sendfile, to, from, NULL, size)) <= 0)
            return false;
    return true;
}

static int open_partial(struct text *partial, int directory_fd, const char *key)
{
    text_add(partial, key);
    text_add(partial, ".part");
    text_add_number(partial, (uint64_t)OS_CALL(SYS_getpid));
    return os_open(directory_fd, partial->start, O_WRONLY | O_CREAT | O_EXCL);
}

static bool close_partial(int fd, const char *partial, int directory_fd, const char *key,
                          bool is_whole)
{
    is_whole = is_whole && OS_CALL(SYS_renameat2, directory_fd, partial, directory_fd, key, 0) == 0;
    if (!is_whole && fd >= 0)
        OS_CALL(SYS_unlinkat, directory_fd, partial, 0);
    os_close(fd);
    return is_whole;
}

/* Shares the blocks where the file system can, and otherwise copies up to `max_bytes`. */
static bool copy(const char *path, int directory_fd, const char *key, uint64_t max_bytes)
{
    char name_buffer[NAME_MAX];
    struct text partial = TEXT_IN(name_buffer);
    struct stat status = {0};
    int from = os_open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK);
    if (OS_CALL(SYS_fstat, from, &status) != 0 || (uint64_t)status.st_size > os_file_size_limit()) {
        os_close(from);
        return false;
    }
    uint64_t size = (uint64_t)status.st_size;
    int to = open_partial(&partial, directory_fd, key);
    bool copied = OS_CALL(SYS_ioctl, to, FICLONE, from) == 0 ||
                  (size <= max_bytes && send_all(to, from, size));
    struct timespec times[] = {status.st_atim, status.st_mtim};
    copied = copied && OS_CALL(SYS_utimensat, to, NULL, times, 0) == 0;
    os_close(from);
    return close_partial(to, partial.start, directory_fd, key, copied);
}

static bool write_at(int fd, const void *bytes, uint64_t size, uint64_t offset)
{
    return offset + size <= os_file_size_limit() &&
           OS_CALL(SYS_pwrite64, fd, bytes, size, offset) == (long)size;
}

/* The loader has added the bias to the addresses here. */
static bool write_dynamic(int fd, const ElfW(Phdr) * segment, uintptr_t bias)
{
    const ElfW(Dyn) *entries = (const void *)(bias + segment->p_vaddr);
    bool written = true;
    for (size_t i = 0; written && i < segment->p_filesz / sizeof *entries; i++) {
        ElfW(Dyn) entry = entries[i];
        entry.d_un.d_ptr -= entry.d_un.d_ptr >= bias ? bias : 0;
        written = write_at(fd, &entry, sizeof entry, segment->p_offset + i * sizeof entry);
    }
    return written;
}

/* Of a deleted file there is still what was loaded, which names its exports. Writable segments are
 * left out: they hold the program's data by now. */
static void copy_from_memory(const struct loaded_segments *loaded, int directory_fd,
                             const char *key)
{
    char name_buffer[NAME_MAX];
    struct text partial = TEXT_IN(name_buffer);
    int to = open_partial(&partial, directory_fd, key);
    bool copied = to >= 0;
    for (const ElfW(Phdr) *at = loaded->headers; copied && at < loaded->headers + loaded->count;
         at++)
        if (at->p_type == PT_LOAD && !(at->p_flags & PF_W))
            copied = write_at(to, (const void *)(loaded->bias + at->p_vaddr), at->p_filesz,
                              at->p_offset);
        else if (at->p_type == PT_DYNAMIC)
            copied = write_dynamic(to, at, loaded->bias);
    close_partial(to, partial.start, directory_fd, key, copied);
}

void binaries_keep(const char *path, const char *key, const struct loaded_segments *loaded,
                   bool program_is_running)
{
    enum {
        SMALL_FILE = 4 << 20,
        LARGE_FILE = 1 << 30,
    };
    if (path[0] != '/' || !*key || is_the_systems(path))
        return;
    int run_fd = run_open_directory();
    OS_CALL(SYS_mkdirat, run_fd, RUN_BINARIES, 0700);
    int fd = os_open(run_fd, RUN_BINARIES, O_PATH | O_DIRECTORY | O_NOFOLLOW);
    os_close(run_fd);

    bool is_wanted = fd >= 0 && OS_CALL(SYS_faccessat, fd, key, F_OK) != 0;
    if (is_wanted && OS_CALL(SYS_faccessat, AT_FDCWD, path, F_OK) == -ENOENT)
        copy_from_memory(loaded, fd, key);
    /* A link costs nothing, but changes with a file that is overwritten rather than replaced. */
    else if (is_wanted && !copy(path, fd, key, SMALL_FILE) &&
             OS_CALL(SYS_linkat, AT_FDCWD, path, fd, key, AT_SYMLINK_FOLLOW) != 0 &&
             !program_is_running)
        copy(path, fd, key, LARGE_FILE);
    os_close(fd);
}

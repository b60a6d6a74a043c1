#include "context/descriptors.h"

#include "base/os.h"
#include "base/text.h"
#include "dump/totals.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum {
    TABLE_SIZE = 8192,
    MAX_NAMES = 256,
    MAX_SYNCED_NAMES = 1024,
    MAX_NAME = 320, /* this runs on the program's stack */
};

/* One word, so that threads share it without a lock. */
union entry {
    struct {
        uint64_t name : 32;
        uint64_t is_examined : 1, is_channel : 1, is_synchronous : 1;
        uint64_t fd_plus_one : 29;
    };
    uint64_t word;
};

static uint64_t table[TABLE_SIZE];
static unsigned name_count, slots_touched;

static bool has_room_for_name(bool is_being_synced)
{
    return LOAD(name_count) < (is_being_synced ? MAX_SYNCED_NAMES : MAX_NAMES);
}

static dump_ref other_files(void)
{
    return totals_text("[other files]", PRIORITY_SUMMARY);
}

dump_ref descriptors_store_name(const char *path, bool is_being_synced)
{
    dump_ref name = totals_text(path, PRIORITY_FIND_ONLY);
    if (!name && has_room_for_name(is_being_synced)) {
        ADD(name_count, 1);
        name = totals_text(path, PRIORITY_CALL_DETAIL);
    }
    return name ?: other_files();
}

static NOINLINE dump_ref look_up_name(int fd, bool is_being_synced)
{
    if (!is_being_synced && !has_room_for_name(false))
        return other_files();
    char link_buffer[48], name[MAX_NAME];
    struct text link = TEXT_IN(link_buffer);
    text_add(&link, "/proc/thread-self/fd/");
    text_add_number(&link, (uint64_t)fd);
    return os_read_link(link.start, name, sizeof name)
               ? descriptors_store_name(name, is_being_synced)
               : 0;
}

/* `name` is the one that it was opened by, or 0: to ask the kernel takes many microseconds. */
static NOINLINE union entry examine(int fd, dump_ref name, bool is_being_synced)
{
    struct stat status = {0};
    if (OS_CALL(SYS_fstat, fd, &status) != 0)
        return (union entry){.word = 0};
    union entry entry = {.is_examined = true, .fd_plus_one = (unsigned)fd + 1};
    mode_t mode = status.st_mode;
    entry.is_channel = !S_ISREG(mode) && !S_ISDIR(mode) && !S_ISBLK(mode);
    entry.is_synchronous = !entry.is_channel && OS_CALL(SYS_fcntl, fd, F_GETFL) & O_DSYNC;
    entry.name = S_ISSOCK(mode)   ? totals_text("[socket]", PRIORITY_SUMMARY)
                 : S_ISFIFO(mode) ? totals_text("[pipe]", PRIORITY_SUMMARY)
                 : name           ? name
                                  : look_up_name(fd, is_being_synced || entry.is_synchronous);
    return entry;
}

static void store(int fd, union entry entry)
{
    unsigned slot = (unsigned)fd % TABLE_SIZE;
    for (unsigned touched = LOAD(slots_touched); touched <= slot;)
        CAS(slots_touched, &touched, slot + 1);
    STORE(table[slot], entry.word);
}

struct descriptor descriptors_describe(int fd, bool is_being_synced)
{
    union entry entry = {.word = LOAD(table[(unsigned)fd % TABLE_SIZE])};
    bool is_known = entry.fd_plus_one == (unsigned)fd + 1;
    if (!is_known || !entry.is_examined)
        store(fd, entry = examine(fd, is_known ? entry.name : 0, is_being_synced));
    if (is_being_synced && has_room_for_name(true) && !has_room_for_name(false) &&
        entry.name == other_files()) {
        entry.name = look_up_name(fd, true);
        store(fd, entry);
    }
    return (struct descriptor){entry.name, entry.is_channel, entry.is_synchronous};
}

void descriptors_note_open(int fd, const char *path)
{
    dump_ref name = path ? totals_text(path, PRIORITY_FIND_ONLY) : 0;
    store(fd, (union entry){.name = name, .fd_plus_one = (unsigned)fd + 1});
}

void descriptors_forget(int fd)
{
    if (LOAD(table[(unsigned)fd % TABLE_SIZE]))
        STORE(table[(unsigned)fd % TABLE_SIZE], 0);
}

void descriptors_forget_all(void)
{
    for (unsigned slot = 0; slot < LOAD(slots_touched); slot++)
        STORE(table[slot], 0);
}

void descriptors_forget_names(void)
{
    name_count = 0;
}

#include "context/descriptors.h"

#include "base/os.h"
#include "base/text.h"
#include "dump/totals.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_NAMES = 256,
    MAX_SYNCED_NAMES = 1024,
    MAX_PIPES = 64,
    MAX_NAME = 320, /* this runs on the program's stack */
    REGULAR_FILE_BITS = 8,
};

LARGE uint64_t descriptors_table[DESCRIPTORS_TABLE_SIZE];

static struct {
    unsigned count, pipe_count;
    dump_ref other_files;
    /* Those found to be of regular files, so that opening one again takes no system call of ours.
     */
    dump_ref regular_files[1 << REGULAR_FILE_BITS];
} names;

static unsigned entries_touched;

static bool has_room_for_name(bool is_being_synced)
{
    return LOAD(names.count) < (is_being_synced ? MAX_SYNCED_NAMES : MAX_NAMES);
}

static dump_ref other_files(void)
{
    if (!LOAD(names.other_files))
        STORE(names.other_files, totals_text("[other files]", PRIORITY_SUMMARY));
    return LOAD(names.other_files);
}

static dump_ref store_name(const char *path, bool is_being_synced)
{
    dump_ref name = totals_text(path, PRIORITY_FIND_ONLY);
    if (!name && has_room_for_name(is_being_synced)) {
        ADD(names.count, 1);
        name = totals_text(path, PRIORITY_CALL_DETAIL);
    }
    return name ?: other_files();
}

dump_ref descriptors_store_name(const char *path, dump_ref likely)
{
    const struct dump_text *text = dump_at(likely);
    return likely && strcmp(text->text, path) == 0 ? likely : store_name(path, false);
}

/* It takes the kernel many microseconds. */
static NOINLINE dump_ref look_up_name(int fd, bool is_being_synced)
{
    if (!is_being_synced && !has_room_for_name(false))
        return other_files();
    char link_buffer[48], name[MAX_NAME];
    struct text link = TEXT_IN(link_buffer);
    text_add(&link, "/proc/thread-self/fd/");
    text_add_number(&link, (uint64_t)fd);
    return os_read_link(link.start, name, sizeof name) ? store_name(name, is_being_synced) : 0;
}

/* The inode lets the collector find the other end. */
static dump_ref store_pipe_name(uint64_t inode)
{
    char buffer[sizeof FILE_PIPE + 20];
    struct text text = TEXT_IN(buffer);
    text_add(&text, FILE_PIPE);
    text_add_number(&text, inode);
    dump_ref name = totals_text(text.start, PRIORITY_FIND_ONLY);
    if (!name && LOAD(names.pipe_count) < MAX_PIPES) {
        ADD(names.pipe_count, 1);
        name = totals_text(text.start, PRIORITY_CALL_DETAIL);
    }
    return name ?: totals_text(FILE_PIPE, PRIORITY_SUMMARY);
}

static dump_ref *regular_file_entry(dump_ref name)
{
    return &names.regular_files[hash_index(name, REGULAR_FILE_BITS)];
}

/* `known` has what open said of it, if anything. */
static union descriptor ask_kernel(int fd, union descriptor known, bool is_being_synced)
{
    struct stat status = {0};
    if (OS_CALL(SYS_fstat, fd, &status) != 0)
        return (union descriptor){.word = 0};
    mode_t mode = status.st_mode;
    if (known.name && S_ISREG(mode))
        STORE(*regular_file_entry(known.name), known.name);

    union descriptor found = {
        .has_flags = true, .is_examined = true, .fd_plus_one = (unsigned)fd + 1};
    found.is_channel = descriptor_is_channel(mode);
    found.is_synchronous =
        !found.is_channel &&
        (known.has_flags ? known.is_synchronous : OS_CALL(SYS_fcntl, fd, F_GETFL) & O_DSYNC);
    found.name = S_ISSOCK(mode)   ? totals_text(FILE_SOCKET, PRIORITY_SUMMARY)
                 : S_ISFIFO(mode) ? store_pipe_name(status.st_ino)
                 : known.name     ? known.name
                                  : look_up_name(fd, is_being_synced || found.is_synchronous);
    return found;
}

static void store(int fd, union descriptor descriptor)
{
    unsigned index = (unsigned)fd % DESCRIPTORS_TABLE_SIZE;
    for (unsigned touched = LOAD(entries_touched); touched <= index;)
        CAS(entries_touched, &touched, index + 1);
    STORE(descriptors_table[index], descriptor.word);
}

union descriptor descriptors_describe(int fd, bool is_being_synced)
{
    union descriptor known = descriptors_known(fd);
    if (!known.is_examined)
        store(fd, known = ask_kernel(fd, known, is_being_synced));
    if (is_being_synced && known.name && known.name == LOAD(names.other_files) &&
        has_room_for_name(true)) {
        known.name = look_up_name(fd, true);
        store(fd, known);
    }
    return known;
}

void descriptors_note_open(int fd, dump_ref name, int flags)
{
    name = name == LOAD(names.other_files) ? 0 : name;
    store(fd, (union descriptor){.name = name,
                                 .is_synchronous = (flags & O_DSYNC) != 0,
                                 .has_flags = true,
                                 .is_examined = name && LOAD(*regular_file_entry(name)) == name,
                                 .fd_plus_one = (unsigned)fd + 1});
}

void descriptors_forget(int fd)
{
    if (descriptors_peek(fd).word)
        STORE(descriptors_table[(unsigned)fd % DESCRIPTORS_TABLE_SIZE], 0);
}

void descriptors_forget_all(void)
{
    for (unsigned index = 0; index < LOAD(entries_touched); index++)
        STORE(descriptors_table[index], 0);
}

void descriptors_forget_names(void)
{
    memset(&names, 0, sizeof names);
}

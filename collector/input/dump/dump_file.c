#include "input/dump/dump_file.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/file.h"
#include "base/map.h"
#include "base/name.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    HEADER_WORDS = sizeof(struct dump_header) / DUMP_WORD,
    READ_STEP = 1 << 20, /* larger than any record */
};

static const char cut_short[] = "it is cut short";
static const char fails_checks[] = "parts of it fail their checksums";
static const char malformed[] = "a record in it is malformed";

/* Each record's size when it was first released. Fields that were added since read as zero. */
static const size_t first_sizes[] = {
    [DUMP_UNFINISHED] = 8,
    [DUMP_TEXT] = 8,
    [DUMP_FACTS] = 8,
    [DUMP_MODULE] = 40,
    [DUMP_FRAME] = 16,
    [DUMP_THREAD] = 232,
    [DUMP_OBJECT] = 16,
    [DUMP_HELD] = 16,
    [DUMP_SAMPLES] = 40,
    [DUMP_CALLS] = 80,
    [DUMP_OP] = 48 + 8 * HISTOGRAM_BUCKETS,
    [DUMP_OP_DETAIL] = 24,
    [DUMP_BUFFER] = 16 + 24 * DUMP_BUFFER_EVENTS,
    [DUMP_SEGMENT] = 24,
    [DUMP_BLOCKED] = 48,
    [DUMP_BLOCKED_SAMPLES] = 32,
    [DUMP_WAKES] = 24,
};

static bool is_all_zeros(const void *bytes, size_t size)
{
    const char *start = bytes;
    return size == 0 || (!start[0] && memcmp(start, start + 1, size - 1) == 0);
}

static bool is_plausible(const struct dump_header *header)
{
    bool hash_holds = !header->check_count ||
                      header->header_hash ==
                          (uint32_t)XXH3_64bits(header, offsetof(struct dump_header, header_hash));
    return hash_holds && header->version >= 1 && header->header_size == sizeof *header &&
           header->top >= HEADER_WORDS && header->status >= DUMP_RUNNING &&
           header->status <= DUMP_SANDBOXED &&
           (header->status == DUMP_RUNNING || header->end_ns >= header->start_ns);
}

static enum dump_fault read_header(int fd, const char *path, struct dump_header *header,
                                   GError **error)
{
    *header = (struct dump_header){0};
    bool is_regular = fd >= 0 || errno != EINVAL;
    ssize_t length = fd >= 0 ? pread(fd, header, sizeof *header, 0) : -1;
    bool has_magic = memcmp(header->magic, DUMP_MAGIC, sizeof header->magic) == 0;
    if (is_regular && length < 0) {
        fail(error, "cannot read %s: %s.", path, g_strerror(errno));
    } else if (is_regular && is_all_zeros(header->magic, sizeof header->magic)) {
        fail(error, "%s is incomplete: its process had not begun to record.", path);
        return DUMP_FAULT_NO_HEADER;
    } else if (!has_magic) {
        fail(error, "%s is not a shiftprof dump, or its start is damaged.", path);
    } else if (header->version > DUMP_VERSION) {
        fail(error, "%s has dump format %u, and this shiftprof reads up to %d. Use a newer one.",
             path, header->version, DUMP_VERSION);
        return DUMP_FAULT_NEWER;
    } else if (length < (ssize_t)sizeof *header || !is_plausible(header)) {
        fail(error, "%s has a damaged header. Copy it again, or record again.", path);
    } else {
        return DUMP_FAULT_NONE;
    }
    return DUMP_FAULT_UNREADABLE;
}

enum dump_fault dump_file_read_header(const char *path, struct dump_header *header, GError **error)
{
    AUTO_CLOSE int fd = regular_file_open(path, &(struct stat){0});
    return read_header(fd, path, header, error);
}

/* Grows with what the file really holds, so that neither its header nor its holes set the size. */
static void read_words(struct dump_file *file, int fd)
{
    const struct dump_header *header = &file->header;
    size_t wanted =
        ((size_t)header->top + (header->check_count ? 1 + header->check_count : 0)) * DUMP_WORD;
    size_t length = 0, room = 0;
    while (length < wanted) {
        size_t step = MIN(wanted - length, (size_t)READ_STEP);
        if (length + step > room)
            file->words = g_realloc(file->words, room = MIN(2 * room + step, wanted));
        char *place = (char *)file->words + length;
        ssize_t got = pread(fd, place, step, (off_t)length);
        if (got <= 0 || (got == READ_STEP && is_all_zeros(place, READ_STEP)))
            break;
        length += (size_t)got;
    }
    file->word_count = length / DUMP_WORD;
    if (length < wanted)
        file->damage = cut_short;
}

static void index_records(struct dump_file *file, size_t from, size_t to)
{
    for (size_t at = from, words; at < to; at += words) {
        uint32_t head = *(const uint32_t *)&file->words[at];
        enum dump_tag tag = dump_head_tag(head);
        bool is_known = tag && tag < G_N_ELEMENTS(first_sizes);
        words = dump_head_words(head);
        if (words == 0 || words > to - at || (is_known && words * DUMP_WORD < first_sizes[tag])) {
            file->damage = file->damage ?: malformed;
            return;
        }
        file->unknown_records += !is_known;
        dump_ref ref = (dump_ref)at;
        file->starts_record[at / 8] |= 1 << at % 8;
        g_array_append_val(file->refs, ref);
    }
}

static const struct dump_check *find_checks(struct dump_file *file)
{
    const struct dump_header *header = &file->header;
    if (!header->check_count || file->damage)
        return NULL;
    const struct dump_check *checks = (const void *)&file->words[header->top + 1];
    if (header->checks_hash == (uint32_t)XXH3_64bits(checks, header->check_count * sizeof *checks))
        return checks;
    file->damage = "its checksums are damaged, so none of it can be checked";
    return NULL;
}

static void index_all(struct dump_file *file)
{
    const struct dump_check *checks = find_checks(file);
    size_t top = MIN(file->word_count, file->header.top);
    file->starts_record = g_malloc0(file->word_count / 8 + 1);
    if (!checks) {
        index_records(file, HEADER_WORDS, top);
        return;
    }
    size_t from = HEADER_WORDS;
    for (unsigned i = 0; i < file->header.check_count; i++) {
        size_t to = CLAMP(checks[i].end, from, top);
        if (checks[i].hash == (uint32_t)XXH3_64bits(&file->words[from], (to - from) * DUMP_WORD))
            index_records(file, from, to);
        else
            file->damage = fails_checks;
        from = to;
    }
}

/* A dump's name is unique. Every process is searched, since pids differ between namespaces. */
static bool is_mapped_by_a_process(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GPtrArray) processes = directory_list("/proc", "*");
    FOR_EACH (char, process, processes) {
        g_autofree char *maps_path = g_build_filename(process, "maps", NULL), *maps = NULL;
        if (g_file_get_contents(maps_path, &maps, NULL, NULL) && strstr(maps, name))
            return true;
    }
    return false;
}

/* Only in the process's own pid namespace, and only if no process has its id any more. */
static bool is_surely_unmapped(const char *path, const struct dump_header *header)
{
    struct stat status;
    return stat("/proc/self/ns/pid", &status) == 0 &&
           (uint32_t)status.st_ino == header->pid_namespace && kill((pid_t)header->pid, 0) != 0 &&
           errno == ESRCH && !is_mapped_by_a_process(path);
}

/* The agent holds a lock on the file for as long as it has it mapped, where it can. */
bool dump_file_is_live(const char *path)
{
    struct dump_header header;
    AUTO_CLOSE int fd = regular_file_open(path, &(struct stat){0});
    if (read_header(fd, path, &header, NULL) != DUMP_FAULT_NONE || header.status != DUMP_RUNNING)
        return false;
    return header.flags & DUMP_NOT_LOCKED
               ? is_mapped_by_a_process(path)
               : flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

void dump_file_cut_if_dead(const char *path)
{
    struct dump_header header;
    AUTO_CLOSE int fd = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    /* Cutting a live dump would kill its process, so only the lock is trusted: held here, it shows
     * that nobody has the dump mapped. */
    if (fd < 0 || flock(fd, LOCK_SH | LOCK_NB) != 0 ||
        read_header(fd, path, &header, NULL) != DUMP_FAULT_NONE || header.status != DUMP_RUNNING ||
        (header.flags & DUMP_NOT_LOCKED && !is_surely_unmapped(path, &header)) ||
        fstat(fd, &status) != 0 || status.st_size <= (off_t)header.top * DUMP_WORD)
        return;
    if (ftruncate(fd, (off_t)header.top * DUMP_WORD) == 0)
        futimens(fd, (struct timespec[]){status.st_atim, status.st_mtim});
}

struct dump_file *dump_file_load(const char *path, GError **error)
{
    g_autoptr(DumpFile) file = g_new0(struct dump_file, 1);
    file->path = name_intern(path);
    file->raw_path = name_intern_raw(path);
    file->refs = g_array_new(false, false, sizeof(dump_ref));
    file->copies = map_create();
    /* Asked first, so that a process which exits meanwhile is not taken for killed. */
    bool was_live = dump_file_is_live(path);
    AUTO_CLOSE int fd = regular_file_open(path, &(struct stat){0});
    if (read_header(fd, path, &file->header, error) != DUMP_FAULT_NONE)
        return NULL;
    read_words(file, fd);
    file->read_at_ns =
        was_live && file->header.status == DUMP_RUNNING ? NANOSECONDS(clock_seconds()) : 0;
    index_all(file);
    return g_steal_pointer(&file);
}

void dump_file_destroy(struct dump_file *file)
{
    g_array_unref(file->refs);
    g_hash_table_unref(file->copies);
    g_free(file->starts_record);
    g_free(file->words);
    g_free(file);
}

size_t dump_record_size(const void *record)
{
    return (size_t)dump_head_words(*(const uint32_t *)record) * DUMP_WORD;
}

const void *dump_file_record(const struct dump_file *file, dump_ref ref, enum dump_tag tag,
                             size_t size)
{
    if (ref >= file->word_count || !(file->starts_record[ref / 8] & 1 << ref % 8))
        return NULL;
    const uint32_t *record = (const uint32_t *)&file->words[ref];
    if (dump_head_tag(*record) != tag)
        return NULL;
    if (dump_record_size(record) >= size)
        return record;
    /* An older, shorter record. The word before its copy says where it came from. */
    uint64_t *copy = map_slot(file->copies, GUINT_TO_POINTER(ref), DUMP_WORD + size);
    copy[0] = ref;
    return memcpy(copy + 1, record, dump_record_size(record));
}

const void *dump_file_next(const struct dump_file *file, unsigned *position, enum dump_tag tag,
                           size_t size)
{
    const void *record = NULL;
    while (!record && *position < file->refs->len)
        record =
            dump_file_record(file, g_array_index(file->refs, dump_ref, (*position)++), tag, size);
    return record;
}

dump_ref dump_file_ref_of(const struct dump_file *file, const void *record)
{
    size_t offset = ((uintptr_t)record - (uintptr_t)file->words) / DUMP_WORD;
    return (dump_ref)(offset < file->word_count ? offset : ((const uint64_t *)record)[-1]);
}

const char *dump_record_string(const void *record, const char **cursor)
{
    const char *string = *cursor, *end = (const char *)record + dump_record_size(record);
    const char *zero = memchr(string, '\0', (size_t)(end - string));
    *cursor = zero ? zero + 1 : end;
    return zero ? string : NULL;
}

const char *dump_file_text(const struct dump_file *file, dump_ref ref)
{
    const struct dump_text *record = DUMP_RECORD(file, ref, DUMP_TEXT, struct dump_text);
    const char *cursor = record ? record->text : NULL;
    return record ? name_intern(dump_record_string(record, &cursor)) : NULL;
}

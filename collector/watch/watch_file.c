#include "watch/watch_file.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "input/launch_notes.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    HEADER_WORDS = sizeof(struct dump_header) / DUMP_WORD,
    MOST_BYTES = 64 << 20,
    /* Samples are merged over a span that doubles as the file grows, so that a long run fits. */
    FIRST_GRAIN_NS = 2 * DUMP_EVENT_GRAIN_NS,
    BYTES_PER_DOUBLING = 4 << 20,
};

void watch_file_init(struct watch_file *file, const char *directory, uint64_t run_id, unsigned hz)
{
    *file = (struct watch_file){
        .path = run_path(directory, run_id, WATCH_SUFFIX),
        .fd = -1,
        .header = {.version = DUMP_VERSION,
                   .header_size = sizeof file->header,
                   .run_id = run_id,
                   .start_ns = NANOSECONDS(clock_seconds()),
                   .hz = hz,
                   .status = DUMP_RUNNING,
                   .top = HEADER_WORDS},
        .unwritten = g_byte_array_new(),
        .hash = XXH3_createState(),
        .texts = g_hash_table_new(NULL, NULL),
        .modules = g_hash_table_new(NULL, NULL),
    };
    memcpy(file->header.magic, DUMP_MAGIC, sizeof file->header.magic);
    XXH3_64bits_reset(file->hash);
}

static size_t size_of(const struct watch_file *file)
{
    return (size_t)file->header.top * DUMP_WORD + file->unwritten->len;
}

static bool write_at(struct watch_file *file, const void *bytes, size_t size, dump_ref at)
{
    errno = ENOSPC; /* what a short write means */
    if (pwrite(file->fd, bytes, size, (off_t)at * DUMP_WORD) == (ssize_t)size)
        return true;
    file->error = errno;
    return false;
}

void watch_file_flush(struct watch_file *file)
{
    GByteArray *records = file->unwritten;
    if (!records->len)
        return;
    if (file->fd < 0)
        file->fd = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file->fd < 0) {
        file->error = errno;
    } else if (write_at(file, records->data, records->len, file->header.top)) {
        XXH3_64bits_update(file->hash, records->data, records->len);
        file->header.top += records->len / DUMP_WORD;
        write_at(file, &file->header, sizeof file->header, 0);
    }
    g_byte_array_set_size(records, 0);
}

void watch_file_close(struct watch_file *file)
{
    watch_file_flush(file);
    struct dump_header *header = &file->header;
    struct dump_check check = {header->top, (uint32_t)XXH3_64bits_digest(file->hash)};
    header->status = DUMP_EXITED;
    header->end_ns = NANOSECONDS(clock_seconds());
    header->check_count = 1;
    header->checks_hash = (uint32_t)XXH3_64bits(&check, sizeof check);
    header->header_hash = (uint32_t)XXH3_64bits(header, offsetof(struct dump_header, header_hash));
    if (file->fd >= 0 && header->top == HEADER_WORDS)
        unlink(file->path);
    else if (file->fd >= 0 && write_at(file, &check, sizeof check, header->top + 1))
        write_at(file, header, sizeof *header, 0);
    fd_close(&file->fd);
    g_free(file->path);
    g_byte_array_unref(file->unwritten);
    XXH3_freeState(file->hash);
    g_hash_table_unref(file->texts);
    g_hash_table_unref(file->modules);
}

/* Gives the record its head and its padding. */
static dump_ref append(struct watch_file *file, enum dump_tag tag, const void *record, size_t size)
{
    static const uint8_t padding[DUMP_WORD];
    if (!file->error && size_of(file) + size > MOST_BYTES)
        file->error = EFBIG;
    if (file->error)
        return 0;
    dump_ref ref = (dump_ref)(size_of(file) / DUMP_WORD);
    uint32_t head = dump_head(tag, size);
    g_byte_array_append(file->unwritten, (const uint8_t *)&head, sizeof head);
    g_byte_array_append(file->unwritten, (const uint8_t *)record + sizeof head,
                        (unsigned)(size - sizeof head));
    g_byte_array_append(file->unwritten, padding, (unsigned)(-size % DUMP_WORD));
    return ref;
}

static dump_ref append_with_strings(struct watch_file *file, enum dump_tag tag, const void *start,
                                    size_t size, const char *const *strings)
{
    g_autoptr(GString) record = g_string_new_len(start, (ssize_t)size);
    for (; *strings; strings++)
        g_string_append_len(record, *strings, (ssize_t)strlen(*strings) + 1);
    return append(file, tag, record->str, record->len);
}

static dump_ref store_text(struct watch_file *file, const char *text)
{
    dump_ref ref = GPOINTER_TO_UINT(g_hash_table_lookup(file->texts, text));
    if (text && !ref) {
        ref = append_with_strings(file, DUMP_TEXT, &(struct dump_text){0}, sizeof(struct dump_text),
                                  (const char *[]){text, NULL});
        g_hash_table_insert(file->texts, (void *)text, GUINT_TO_POINTER(ref));
    }
    return ref;
}

static uint64_t store_place(struct watch_file *file, struct code_place place)
{
    unsigned id = GPOINTER_TO_UINT(g_hash_table_lookup(file->modules, place.code));
    if (place.code && !id) {
        const struct elf_file *elf = place.code->file;
        if ((id = g_hash_table_size(file->modules) + 1) == DUMP_MAX_MODULES)
            return DUMP_PLACE_UNKNOWN;
        append_with_strings(
            file, DUMP_MODULE, &(struct dump_module){.id = id}, sizeof(struct dump_module),
            (const char *[]){elf->path, elf->build_id ?: "", elf->build_id ?: elf->stamp, NULL});
        g_hash_table_insert(file->modules, place.code, GUINT_TO_POINTER(id));
    }
    return dump_place(id, place.address);
}

void watch_image_init(struct watch_image *image, struct watch_file *file,
                      const struct dump_header *header)
{
    *image = (struct watch_image){
        .file = file,
        .pid = header->pid,
        .start_ns = header->start_ns,
        .records =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .merged = map_create(),
    };
}

void watch_image_deinit(struct watch_image *image)
{
    watch_image_flush(image, UINT64_MAX);
    g_hash_table_unref(image->records);
    g_hash_table_unref(image->merged);
}

/* `record` has no padding. Its head is set here, so that the tag is part of the key. */
static dump_ref store(struct watch_image *image, enum dump_tag tag, void *record, size_t size)
{
    *(uint32_t *)record = dump_head(tag, size);
    g_autoptr(GBytes) key = g_bytes_new(record, size);
    dump_ref ref = GPOINTER_TO_UINT(g_hash_table_lookup(image->records, key));
    if (!ref && (ref = append(image->file, tag, record, size)))
        g_hash_table_insert(image->records, g_steal_pointer(&key), GUINT_TO_POINTER(ref));
    return ref;
}

static dump_ref store_frame(struct watch_image *image, dump_ref caller, uint64_t place)
{
    struct dump_frame frame = {.caller = caller, .place = place};
    return store(image, DUMP_FRAME, &frame, sizeof frame);
}

static bool is_agents(const struct remote_frame *frame)
{
    return frame->place.code && frame->place.code->is_agent;
}

static dump_ref store_stack(struct watch_image *image, const struct remote_stack *stack)
{
    dump_ref path = stack->reached_root ? 0 : store_frame(image, 0, DUMP_PLACE_UNKNOWN);
    for (const struct remote_frame *frame = stack->frames + stack->count; frame-- > stack->frames;)
        if (!is_agents(frame))
            path = store_frame(image, path,
                               store_place(image->file, frame->place) |
                                   (frame->in_call ? DUMP_PLACE_IN_CALL : 0));
    return path;
}

static dump_ref store_object(struct watch_image *image, uint64_t address)
{
    struct dump_object object = {.place = dump_place(0, address)};
    return address ? store(image, DUMP_OBJECT, &object, sizeof object) : 0;
}

static dump_ref store_held(struct watch_image *image, const struct held_locks *locks)
{
    dump_ref chain = 0;
    for (unsigned i = 0; i < MIN(locks->count, MAX_HELD_LOCKS); i++) {
        struct dump_held held = {.outer = chain,
                                 .lock =
                                     store_object(image, locks->locks[i] & ~(uint64_t)HOLD_BITS),
                                 .hold = locks->locks[i] & HOLD_BITS};
        chain = store(image, DUMP_HELD, &held, sizeof held);
    }
    return chain;
}

dump_ref watch_image_site(struct watch_image *image, const struct sighting *sighting)
{
    const struct wait_description *wait = &sighting->wait;
    struct dump_blocked site = {.pid = image->pid,
                                .image_start_ns = image->start_ns,
                                .thread = sighting->thread,
                                .state = wait->state};
    /* The agent makes its own system calls, so its own waits begin in its code. */
    if (!sighting->stack.count || !is_agents(&sighting->stack.frames[0])) {
        site.stack = store_stack(image, &sighting->stack);
        site.held = store_held(image, &sighting->held);
        site.object = store_object(image, wait->object);
        site.call = store_text(image->file, wait->call);
        site.file = store_text(image->file, wait->file);
        site.reason = store_text(image->file, wait->reason);
        site.on_channel = wait->on_channel;
    }
    return store(image, DUMP_BLOCKED, &site, sizeof site);
}

static bool write_if_due(struct watch_file *file, const struct dump_blocked_samples *merged,
                         uint64_t now_ns)
{
    uint64_t grain_ns = (uint64_t)FIRST_GRAIN_NS << (size_of(file) / BYTES_PER_DOUBLING);
    if (!merged->site || now_ns < merged->start_ns + grain_ns)
        return false;
    append(file, DUMP_BLOCKED_SAMPLES, merged, sizeof *merged);
    return true;
}

void watch_image_add(struct watch_image *image, struct dump_blocked_samples samples)
{
    struct dump_blocked_samples *merged =
        MAP_AT(struct dump_blocked_samples, image->merged, GUINT_TO_POINTER(samples.site));
    if (!merged->site || write_if_due(image->file, merged, samples.start_ns)) {
        *merged = samples;
        return;
    }
    merged->ns += samples.ns;
    merged->count += samples.count;
    merged->waits += samples.waits;
}

void watch_image_flush(struct watch_image *image, uint64_t now_ns)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, image->merged);
    for (void *merged; g_hash_table_iter_next(&iterator, NULL, &merged);)
        if (write_if_due(image->file, merged, now_ns))
            g_hash_table_iter_remove(&iterator);
}

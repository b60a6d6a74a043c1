#include "input/dump/image.h"

#include <lz4.h>
#include <string.h>
#include <xxhash.h>

void image_add_event(struct image *image, struct event event)
{
    /* A thread's first sample stands for more time than the thread has had by then. */
    const struct thread *thread = event.site->thread;
    event.start = MAX(event.start, thread->start);
    if (event.start <= thread->end && event.seconds <= thread->end - thread->start + 1)
        g_array_append_val(image->run->events, event);
}

static void add_events(struct image *image, const struct dump_event *events, size_t count)
{
    for (const struct dump_event *in = events; in < events + count; in++) {
        struct event event = {
            .site = image_find(image, in->site, DUMP_CALLS)
                        ?: image_find(image, in->site, DUMP_SAMPLES),
            .start = image_moment(image, in->start_ns),
            .seconds = image_seconds(in->ns),
            .count = in->count,
        };
        if (event.site)
            image_add_event(image, event);
    }
}

static bool add_block(struct image *image, const struct dump_block *block, size_t size)
{
    struct dump_event events[DUMP_BUFFER_EVENTS];
    char regrouped[sizeof events];
    size_t count = block->event_count;
    if (block->hash != (uint32_t)XXH3_64bits((const char *)block + sizeof block->hash,
                                             size - sizeof block->hash) ||
        LZ4_decompress_safe(block->compressed, regrouped, block->compressed_size,
                            sizeof regrouped) != (int)(count * sizeof *events))
        return false;
    for (size_t i = 0; i < count; i++)
        for (size_t byte = 0; byte < sizeof *events; byte++)
            ((char *)&events[i])[byte] = regrouped[byte * count + i];
    add_events(image, events, count);
    return true;
}

static bool add_segment(struct image *image, const struct dump_segment *segment,
                        GHashTable *serials)
{
    size_t used = MIN(segment->used, dump_record_size(segment) - sizeof *segment);
    bool is_whole = used == segment->used;
    for (size_t at = 0; at + sizeof(struct dump_block) <= used;) {
        const struct dump_block *block = (const void *)&segment->blocks[at];
        size_t size = sizeof *block + block->compressed_size;
        if (size > used - at)
            return false;
        is_whole &= add_block(image, block, size);
        g_hash_table_add(serials, (void *)&block->serial);
        at += (size + DUMP_WORD - 1) / DUMP_WORD * DUMP_WORD;
    }
    return is_whole;
}

bool image_add_events(struct image *image)
{
    g_autoptr(GHashTable) serials = g_hash_table_new(g_int64_hash, g_int64_equal);
    bool is_whole = true;
    FOR_EACH_RECORD (struct dump_segment, segment, image->file, DUMP_SEGMENT)
        is_whole &= add_segment(image, segment, serials);
    FOR_EACH_RECORD (struct dump_buffer, buffer, image->file, DUMP_BUFFER)
        if (!g_hash_table_contains(serials, &buffer->serial))
            add_events(image, buffer->events, MIN(buffer->count, DUMP_BUFFER_EVENTS));
    return is_whole;
}

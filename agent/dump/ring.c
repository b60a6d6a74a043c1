#include "dump/ring.h"

#include "base/hash.h"
#include "base/os.h"

#include <lz4.h>
#include <string.h>

enum {
    SEGMENT_SIZE = 16 << 10,
    SEGMENT_ROOM = SEGMENT_SIZE - sizeof(struct dump_segment),
    EVENT_BYTES = DUMP_BUFFER_EVENTS * sizeof(struct dump_event),
    MAX_BLOCK = sizeof(struct dump_block) + LZ4_COMPRESSBOUND(EVENT_BYTES) + DUMP_WORD,
};

static struct {
    uint64_t bytes; /* of segments and buffers */
    uint64_t serial;
    struct spinlock lock; /* guards `newest`, the segments and `scratch` */
    struct dump_segment *newest;
} ring;

static LARGE struct {
    LZ4_stream_t compressor;
    char regrouped[EVENT_BYTES];
    uint64_t block[MAX_BLOCK / DUMP_WORD];
} scratch;

void ring_start(void)
{
    ring.bytes = ring.serial = 0;
    spinlock_release(&ring.lock);
    ring.newest = NULL;
}

/* The totals have half of the dump; the header and the checks take a little of the rest. */
static void *allocate(size_t size, unsigned percent_of_dump)
{
    if (dump_run_is_nearly_full() ||
        (LOAD(ring.bytes) + size) * 100 > dump_size() * percent_of_dump)
        return NULL;
    void *record = dump_allocate(size);
    if (record)
        ADD(ring.bytes, size);
    return record;
}

void ring_writer_init(struct ring_writer *writer)
{
    /* Segments stop short of this share, so that threads that start later still get buffers. */
    enum {
        PERCENT = 49
    };
    if (!(writer->buffer = allocate(sizeof *writer->buffer, PERCENT))) {
        dump_set_flag(DUMP_TOTALS_ONLY);
        return;
    }
    writer->buffer->serial = ADD(ring.serial, 1) + 1;
    dump_publish(writer->buffer, DUMP_BUFFER);
}

void ring_add(struct ring_writer *writer, dump_ref site, uint64_t start_ns, uint64_t ns,
              uint32_t count)
{
    /* Busy sites that share a hint must still find their events. */
    enum {
        SEARCH_DEPTH = 24
    };
    if (ring_add_fast(writer, site, start_ns, ns, count))
        return;
    struct dump_buffer *buffer = writer->buffer;
    uint8_t *hint = ring_hint(writer, site);
    uint32_t used = buffer->count;
    for (uint32_t back = 1; back <= min(used, SEARCH_DEPTH); back++) {
        if (ring_merge(&buffer->events[used - back], site, start_ns, ns, count)) {
            *hint = (uint8_t)(used - back);
            return;
        }
    }
    if (used == DUMP_BUFFER_EVENTS) {
        ADD(dump->events_dropped, 1);
        return;
    }
    buffer->events[used] = (struct dump_event){site, count, start_ns, ns};
    *hint = (uint8_t)used;
    STORE(buffer->count, used + 1);
}

/* Returns the block's size. Like bytes are put together, as LZ4 only finds runs and repeats. */
static size_t compress(const struct dump_buffer *buffer, struct dump_block *block)
{
    size_t count = min(buffer->count, DUMP_BUFFER_EVENTS);
    *block = (struct dump_block){
        .event_count = (uint16_t)count, .serial = buffer->serial, .first_ns = UINT64_MAX};
    for (size_t i = 0; i < count; i++) {
        const struct dump_event *event = &buffer->events[i];
        block->first_ns = min(block->first_ns, event->start_ns);
        block->last_ns = max(block->last_ns, event->start_ns + event->ns);
        for (size_t byte = 0; byte < sizeof *event; byte++)
            scratch.regrouped[byte * count + i] = ((const char *)event)[byte];
    }
    block->compressed_size = (uint16_t)LZ4_compress_fast_extState(
        &scratch.compressor, scratch.regrouped, block->compressed,
        (int)(count * sizeof(struct dump_event)), LZ4_COMPRESSBOUND(EVENT_BYTES), 1);
    size_t size = sizeof *block + block->compressed_size;
    block->hash =
        (uint32_t)XXH3_64bits((char *)block + sizeof block->hash, size - sizeof block->hash);
    return size;
}

/* Adds a segment to the circle if there is room, or else empties the oldest. */
static struct dump_segment *next_segment(void)
{
    enum {
        PERCENT = 40
    };
    struct dump_segment *segment = allocate(SEGMENT_SIZE, PERCENT);
    if (segment) {
        segment->newer = ring.newest ? ring.newest->newer : dump_ref_of(segment);
        dump_publish(segment, DUMP_SEGMENT);
        if (ring.newest)
            ring.newest->newer = dump_ref_of(segment);
    } else if (ring.newest) {
        segment = dump_at(ring.newest->newer);
        STORE(dump->overwritten_until_ns, max(dump->overwritten_until_ns, segment->last_ns));
        STORE(segment->used, 0);
    }
    return ring.newest = segment;
}

static void append(const struct dump_buffer *buffer)
{
    struct dump_block *block = (struct dump_block *)scratch.block;
    size_t size = compress(buffer, block);
    struct dump_segment *segment = ring.newest;
    if (!segment || segment->used + size > SEGMENT_ROOM)
        segment = next_segment();
    if (!segment) {
        STORE(dump->overwritten_until_ns, max(dump->overwritten_until_ns, block->last_ns));
        return;
    }
    memcpy(segment->blocks + segment->used, block, size);
    segment->last_ns = max(segment->last_ns, block->last_ns);
    STORE(segment->used, segment->used + (uint32_t)round_up(size, DUMP_WORD));
}

void ring_flush(struct ring_writer *writer)
{
    if (LOAD(ring.lock.is_held))
        return;
    /* A handler that left by longjmp would take the lock with it. */
    uint64_t mask = os_block_signals();
    if (spinlock_try(&ring.lock)) {
        append(writer->buffer);
        spinlock_release(&ring.lock);
        STORE(writer->buffer->count, 0);
        STORE(writer->buffer->serial, ADD(ring.serial, 1) + 1);
    }
    os_restore_signals(mask);
}

/* The ring of LZ4 blocks that says when the time was spent. Each thread gathers events in a
 * buffer of its own in the dump, and compresses it into the ring when it is nearly full. */
#pragma once

#include "dump/file.h"

enum {
    RING_HINT_BITS = 6
};

/* A thread's end of the ring. Not re-entrant. */
struct ring_writer {
    struct dump_buffer *buffer;         /* NULL if the dump keeps no events for this thread */
    uint8_t hints[1 << RING_HINT_BITS]; /* by a hash of a site, where its latest event may be */
};

/* Readies the ring for a new dump. */
void ring_start(void);

void ring_writer_init(struct ring_writer *writer);

static inline uint8_t *ring_hint(struct ring_writer *writer, dump_ref site)
{
    return &writer->hints[hash_index(site, RING_HINT_BITS)];
}

static inline bool ring_merge(struct dump_event *event, dump_ref site, uint64_t start_ns,
                              uint64_t ns, uint32_t count)
{
    if (event->site != site || start_ns + ns - event->start_ns > DUMP_EVENT_GRAIN_NS)
        return false;
    event->count += count;
    event->ns += ns;
    return true;
}

/* Returns false, and does nothing, unless the time joins the site's latest event. */
ALWAYS_INLINE bool ring_add_fast(struct ring_writer *writer, dump_ref site, uint64_t start_ns,
                                 uint64_t ns, uint32_t count)
{
    struct dump_buffer *buffer = writer->buffer;
    unsigned hint = *ring_hint(writer, site);
    return UNLIKELY(!buffer) ||
           LIKELY(hint < buffer->count &&
                  ring_merge(&buffer->events[hint], site, start_ns, ns, count));
}

/* Never waits or compresses: an event that finds the buffer full is dropped, and counted. */
void ring_add(struct ring_writer *writer, dump_ref site, uint64_t start_ns, uint64_t ns,
              uint32_t count);

void ring_flush(struct ring_writer *writer);

/* Slow now and then, so for moments when the thread holds no lock that it has just waited for. */
static inline void ring_make_room(struct ring_writer *writer)
{
    /* Another thread may be in the ring just then: leave room to try again. */
    enum {
        SPARE_EVENTS = 32
    };
    if (UNLIKELY(writer->buffer && writer->buffer->count >= DUMP_BUFFER_EVENTS - SPARE_EVENTS))
        ring_flush(writer);
}

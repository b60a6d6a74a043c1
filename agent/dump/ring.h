/* The ring of LZ4 blocks that says when the time was spent. Each thread gathers events in a
 * buffer of its own in the dump, and compresses it into the ring when it is nearly full. */
#pragma once

#include "dump/file.h"

/* A thread's end of the ring. Not re-entrant. */
struct ring_writer {
    struct dump_buffer *buffer; /* NULL if the dump keeps no events for this thread */
    uint8_t latest_event[32];   /* by a hash of the site */
};

/* Readies the ring for a new dump. */
void ring_start(void);

void ring_writer_init(struct ring_writer *writer);

/* Never slow: an event that finds the buffer full is dropped, and counted. */
void ring_add(struct ring_writer *writer, dump_ref site, uint64_t start_ns, uint64_t ns);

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

/* Drives the dump's writers from many threads at once, with nothing else of the agent. Every
 * thread adds the same known time under the same shared frames; bats checks what is read back. */
#include "base/os.h"
#include "dump/ring.h"
#include "dump/totals.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREADS = 8,
    PATHS = 64,
    CALLS = 20000,
    CALL_NS = 1000,
    CALL_INTERVAL_NS = 200000,
    START_NS = 1000,
};

static dump_ref paths_seen[THREADS][PATHS];

void *vfork_prepare(void)
{
    abort();
}

static void *write_calls(void *seen)
{
    struct dump_thread *thread = totals_allocate(sizeof *thread, PRIORITY_ESSENTIAL);
    thread->first_start_ns = thread->start_ns = START_NS;
    dump_publish(thread, DUMP_THREAD);
    struct ring_writer writer = {0};
    ring_writer_init(&writer);

    for (uint64_t i = 0; i < CALLS; i++) {
        dump_ref root = totals_frame(0, 0x1000, PRIORITY_ESSENTIAL);
        dump_ref path = ((dump_ref *)seen)[i % PATHS] =
            totals_frame(root, 0x2000 + i % PATHS, PRIORITY_ESSENTIAL);
        struct dump_calls_key key = {
            .site = {.thread = dump_ref_of(thread), .stack = path, .state = STATE_FSYNC},
            .call = totals_text("fsync", PRIORITY_ESSENTIAL),
        };
        struct dump_calls *site =
            totals_find(DUMP_CALLS, &key, sizeof key, sizeof *site, PRIORITY_ESSENTIAL);
        site->count++;
        site->ns += CALL_NS;
        /* The agent would drop an event rather than wait; here every one must arrive. */
        do
            ring_make_room(&writer);
        while (writer.buffer->count == DUMP_BUFFER_EVENTS);
        ring_add(&writer, dump_ref_of(site), START_NS + i * CALL_INTERVAL_NS, CALL_NS, 1);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    static struct run_file run;
    struct dump_plan plan = {".", "stress", argc > 1 ? strtoull(argv[1], NULL, 10) : 0, UINT64_MAX,
                             &run};
    ring_start();
    if (!totals_start() || dump_create(&plan, AT_FDCWD) != 0)
        return 1;
    memcpy(dump->magic, DUMP_MAGIC, sizeof dump->magic);
    dump->start_ns = START_NS;
    dump->end_ns = START_NS + (uint64_t)CALLS * CALL_INTERVAL_NS;

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, write_calls, paths_seen[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    dump_close(DUMP_EXITED, DUMP_SOLE_WRITER);

    for (int i = 1; i < THREADS; i++)
        if (memcmp(paths_seen[0], paths_seen[i], sizeof paths_seen[0]) != 0)
            return fputs("threads got different records for one key\n", stderr), 1;
    return 0;
}

#include "input/dump/process_edges.h"

#include "base/each.h"
#include "base/map.h"

#include <math.h>

struct edge {
    struct thread *thread;
    const char *labels;
    double before_agent, in_agent;
    bool exits;
};

void process_edges_init(struct process_edges *edges)
{
    *edges = (struct process_edges){.images = g_array_new(false, false, sizeof(struct edge)),
                                    .cpu_so_far = map_create()};
}

void process_edges_deinit(struct process_edges *edges)
{
    g_array_unref(edges->images);
    g_hash_table_unref(edges->cpu_so_far);
}

/* Zeros if an older agent wrote it. */
static struct dump_thread first_thread(const struct dump_file *file)
{
    FOR_EACH_RECORD (struct dump_thread, record, file, DUMP_THREAD)
        return *record;
    return (struct dump_thread){0};
}

uint64_t process_edges_lead_ns(const struct dump_file *first)
{
    return MIN(first_thread(first).cpu_at_start_ns, first->header.start_ns);
}

void process_edges_note(struct process_edges *edges, const struct image *image,
                        const struct thread_reading *reading)
{
    const struct dump_header *header = &image->file->header;
    struct dump_thread record = first_thread(image->file);
    if (!record.cpu_at_start_ns)
        return;
    double *so_far = MAP_AT(double, edges->cpu_so_far, GUINT_TO_POINTER(header->pid));
    double entry = image_seconds(record.cpu_at_entry_ns),
           start = image_seconds(record.cpu_at_start_ns);
    struct edge edge = {reading->thread, reading->labels, fmax(entry - *so_far, 0),
                        fmax(start - entry, 0), header->status == DUMP_EXITED};
    double end = start + image_seconds(header->cpu_ns);
    edges->first_pid = edges->first_pid ?: header->pid;
    if (header->pid == edges->first_pid)
        edges->kernels_total += end - *so_far + image_seconds(header->children_cpu_ns);
    *so_far = header->status == DUMP_EXECUTED ? end : 0;
    g_array_append_val(edges->images, edge);
}

static void add_time(struct run *run, const struct edge *edge, const char *marker, double start,
                     double seconds, bool with_events)
{
    if (!(seconds > 0))
        return;
    struct thread *thread = edge->thread;
    /* As many samples as it would have had, so that a change in it is tested like any other. */
    double period = run_sample_period(run);
    struct site site = {.state = STATE_CPU,
                        .thread = thread,
                        .stack = stack_push_name(NULL, marker, true),
                        .labels = edge->labels,
                        .seconds = seconds,
                        .on_cpu = seconds,
                        .samples = seconds / period};
    struct event event = {run_add_site(run, &site), fmax(start, 0), seconds, 1};
    if (with_events)
        g_array_append_val(run->events, event);
    thread->start = fmin(thread->start, event.start);
    thread->end = fmax(thread->end, event.start + seconds);
    thread->lifetime += seconds;
    thread->on_cpu += seconds;
    thread->ledger[STATE_CPU] += seconds;
    run->counters.cpu += seconds;
    run->elapsed = fmax(run->elapsed, thread->end);
}

void process_edges_add_starts(const struct process_edges *edges, struct run *run, bool with_events)
{
    FOR_EACH_ITEM (struct edge, edge, edges->images) {
        double entry = edge->thread->start - edge->in_agent;
        add_time(run, edge, MARKER_AGENT, entry, edge->in_agent, with_events);
        add_time(run, edge, MARKER_PROCESS_START, entry - edge->before_agent, edge->before_agent,
                 with_events);
    }
}

void process_edges_add_exits(const struct process_edges *edges, struct run *run,
                             double launchers_total, bool with_events)
{
    unsigned count = 0;
    FOR_EACH_ITEM (struct edge, edge, edges->images)
        count += edge->exits;
    double each = (fmax(launchers_total, edges->kernels_total) - run->counters.cpu) / count;
    FOR_EACH_ITEM (struct edge, edge, edges->images)
        if (edge->exits)
            add_time(run, edge, MARKER_PROCESS_EXIT, edge->thread->end, each, with_events);
}

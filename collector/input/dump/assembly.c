#include "input/dump/assembly.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "input/dump/built_locks.h"
#include "input/dump/gaps.h"
#include "input/dump/image.h"
#include "input/dump/openmp.h"
#include "input/dump/process_edges.h"
#include "input/dump/provenance.h"
#include "input/dump/semaphores.h"
#include "input/launch_notes.h"
#include "model/warning.h"
#include "model/window.h"

#include <inttypes.h>
#include <math.h>

struct assembly {
    const struct listed_run *listed;
    struct run *run;
    struct run_file shared;
    struct launch_notes notes;
    struct watch_reading watch;
    struct links links;
    uint64_t origin_ns;
    GPtrArray *readings, *warnings;
    GArray *endings;
    struct process_edges edges;
    bool with_events;
    double most_cpu; /* of any one process image so far */
    const struct process *busiest_process;
    struct module *busiest_executable;
};

static bool is_whole(const struct run_file *shared)
{
    return shared->region_begin_ns ==
               (shared->region_begin_check ? ~shared->region_begin_check : 0) &&
           shared->region_end_ns == (shared->region_end_check ? ~shared->region_end_check : 0) &&
           shared->processes_dropped + shared->processes_instrumented == shared->processes_check;
}

/* The dumps have copies of the region's times, for when they are read apart from this file. */
static struct run_file read_shared(const struct listed_run *listed, GPtrArray *warnings)
{
    struct run_file shared = run_file_read(listed->directory, listed->id);
    /* Agents that sample no bytes are older, and wrote no checks. A live run may be about to. */
    const struct listed_dump *first = listed_run_first(listed);
    if (!is_whole(&shared) && first->header.flags & DUMP_SAMPLES_BYTES &&
        !dump_file_is_live(first->path)) {
        warnings_add(warnings, WARNING_DAMAGED,
                     "%s/%016" PRIx64 RUN_FILE_SUFFIX " is damaged, so the run's region, and its "
                     "count of unrecorded processes, may be lost.",
                     listed->directory, listed->id);
        shared = (struct run_file){0};
    }
    FOR_EACH (struct listed_dump, dump, listed->dumps) {
        shared.region_begin_ns = shared.region_begin_ns ?: dump->header.region_begin_ns;
        shared.region_end_ns = shared.region_end_ns ?: dump->header.region_end_ns;
    }
    return shared;
}

static bool has_region(const struct assembly *assembly)
{
    return assembly->shared.region_begin_ns || assembly->shared.region_end_ns;
}

static void read_notes(struct assembly *assembly)
{
    g_autoptr(GError) problem = NULL;
    struct launch_notes *notes = &assembly->notes;
    if (launch_notes_read(assembly->listed->directory, assembly->listed->id, notes, &problem)) {
        run_set_fact(assembly->run, "exit_status", name_printf("%d", notes->exit_status));
        assembly->run->is_watched = notes->watch_hz;
        if (notes->watch_hz)
            run_set_fact(assembly->run, "watch_hz", name_printf("%u", notes->watch_hz));
        if (notes->why_unwatched)
            warnings_add(assembly->warnings, WARNING_UNWATCHED,
                         "Waits that no wrapper saw may be left as other: the watcher missed some, "
                         "because %s.",
                         notes->why_unwatched);
        if (notes->commit) {
            run_set_fact(assembly->run, "commit", notes->commit);
            run_set_fact(assembly->run, "dirty", notes->dirty ? "yes" : "no");
        }
        return;
    }
    *notes =
        (struct launch_notes){.work = NAN,
                              .counters = counters_unknown(),
                              .why_no_hardware_counters = "only shiftprof record and ab read them"};
    if (problem)
        warnings_add(assembly->warnings, WARNING_DAMAGED, "%s", problem->message);
}

/* The first process is often a shell or a launcher: the busiest is the program of interest. */
static void note_build(struct assembly *assembly, const struct image *image, unsigned first_reading)
{
    double cpu = 0;
    for (unsigned i = first_reading; i < assembly->readings->len; i++)
        cpu += ((struct thread_reading *)assembly->readings->pdata[i])->thread->on_cpu;
    if (cpu < assembly->most_cpu)
        return;
    assembly->most_cpu = cpu;
    assembly->busiest_process = image->process;
    assembly->busiest_executable = image->stacks.executable;
    assembly->run->cpus =
        image->file->header.milli_cpus ? image->file->header.milli_cpus / 1000.0 : NAN;
}

/* The launcher sees its own child end, and which processes outlive a region. Otherwise 0. */
static uint64_t last_seen_by_launcher(const struct assembly *assembly, uint32_t pid)
{
    if (pid == listed_run_first(assembly->listed)->header.pid && !assembly->listed->is_partial)
        return assembly->notes.ended_ns;
    GHashTable *survivors = assembly->notes.survivors;
    bool survived = survivors && g_hash_table_contains(survivors, GUINT_TO_POINTER(pid));
    return survived ? assembly->shared.region_end_ns : 0;
}

static void add_dump(struct assembly *assembly, const struct dump_file *file,
                     struct symbolizer *symbolizer)
{
    struct image image = {
        .file = file,
        .run = assembly->run,
        .origin_ns = assembly->origin_ns,
        .phase = assembly->shared.region_begin_ns ? DUMP_IN_REGION : DUMP_BEFORE_REGION,
        .watch = &assembly->watch,
        .links = &assembly->links,
        .readings = assembly->readings,
        .with_events = assembly->with_events,
    };
    unsigned first_reading = assembly->readings->len;
    image_add_to_run(&image, symbolizer, last_seen_by_launcher(assembly, file->header.pid),
                     assembly->warnings);
    note_build(assembly, &image, first_reading);
    if (first_reading < assembly->readings->len)
        process_edges_note(&assembly->edges, &image, assembly->readings->pdata[first_reading]);
    assembly->run->elapsed = MAX(assembly->run->elapsed, image_moment(&image, image.end_ns));

    struct ending ending = {image.process, file->header,
                            dump_file_text(file, file->header.executed)};
    /* How a server is stopped after its region is of no concern. */
    if (assembly->shared.region_end_ns && assembly->shared.region_end_ns <= image.end_ns &&
        ending.header.status == DUMP_RUNNING)
        return;
    assembly->run->complete &= image.process->complete;
    g_array_append_val(assembly->endings, ending);
}

static void keep_region(struct assembly *assembly)
{
    struct run *run = assembly->run;
    const struct run_file *shared = &assembly->shared;
    double origin = image_seconds(assembly->origin_ns);
    double from = MAX(image_seconds(shared->region_begin_ns) - origin, 0);
    double to =
        shared->region_end_ns ? image_seconds(shared->region_end_ns) - origin : run->elapsed;
    to = CLAMP(to, from, MAX(run->elapsed, from));
    if (run->events_from > from && run->events_from >= to) {
        warnings_add(
            assembly->warnings, WARNING_WRAPPED,
            "The run marks a region, but its timeline was overwritten, so the whole run is "
            "shown. Raise SHIFTPROF_SIZE.");
        return;
    }
    if (run->events_from > from) {
        warnings_add(
            assembly->warnings, WARNING_WRAPPED,
            "Only the last %s of the region is shown, with its share of the work: the rest "
            "was overwritten. Raise SHIFTPROF_SIZE.",
            format_duration(to - run->events_from));
        run->work *= (to - run->events_from) / (to - from);
        from = run->events_from;
    }
    run_keep_window(run, from, to);
    run_set_fact(
        run, "region",
        name_printf("%s, from %s into the run", format_duration(to - from), format_duration(from)));
}

static void set_build_facts(const struct assembly *assembly)
{
    struct run *run = assembly->run;
    if (!assembly->busiest_process)
        return;
    const char *compiler =
        assembly->busiest_executable ? module_compiler(assembly->busiest_executable) : NULL;
    run_set_fact(run, "program", assembly->busiest_process->name);
    if (assembly->busiest_process->build_id)
        run_set_fact(run, "build_id", assembly->busiest_process->build_id);
    if (compiler)
        run_set_fact(run, "compiler", compiler);
}

/* The launcher's include processes that were not recorded. It counts a server's over the load, but
 * knows nothing of a region that the program marks itself. */
static void add_launchers_counters(struct assembly *assembly)
{
    struct run *run = assembly->run;
    struct counters counters = assembly->notes.counters;
    run->is_server = assembly->notes.is_server;
    run->why_no_hardware_counters = assembly->notes.why_no_hardware_counters;
    if (run->is_window && !assembly->notes.is_server) {
        counters_forget_sums(&counters);
        run->why_no_hardware_counters = "the run marks a region, and they cover whole processes";
    }
    counters_overlay(&run->counters, &counters);
}

static double count_pids(const struct run *run)
{
    g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct process, process, run->processes)
        g_hash_table_add(pids, GINT_TO_POINTER(process->pid));
    return g_hash_table_size(pids);
}

/* Returns whether, as far as can be told, every process was recorded to its end. */
static bool check_processes(const struct assembly *assembly)
{
    GPtrArray *warnings = assembly->warnings;
    gaps_warn_of_unfinished(assembly->endings, warnings);
    if (assembly->listed->is_partial)
        return false;
    if (assembly->shared.processes_dropped)
        warnings_add(warnings, WARNING_UNRECORDED,
                     "%s of the run's processes could not write a dump: SHIFTPROF_RUN_SIZE was "
                     "reached, the disk was full, or they had given up the right to.",
                     format_count((double)assembly->shared.processes_dropped));
    else if (assembly->shared.processes_instrumented)
        warnings_add(warnings, WARNING_UNRECORDED,
                     "%s of the run's processes ran under valgrind, ThreadSanitizer or "
                     "MemorySanitizer, which cannot share a process with the agent.",
                     format_count((double)assembly->shared.processes_instrumented));
    else if (assembly->endings->len == assembly->run->processes->len)
        return !gaps_warn_of_unrecorded(assembly->endings, warnings) && assembly->run->complete;
    return false;
}

static void finish(struct assembly *assembly)
{
    struct run *run = assembly->run;
    set_build_facts(assembly);
    links_match(&assembly->links);
    ledger_close(run, assembly->readings, assembly->warnings);
    openmp_find_waits(run, assembly->readings);
    built_locks_find(run);
    semaphores_find_locks(run);
    gaps_warn_of_tick(run, assembly->readings, assembly->warnings);
    process_edges_add_starts(&assembly->edges, run, assembly->with_events);
    if (check_processes(assembly))
        process_edges_add_exits(&assembly->edges, run, assembly->notes.counters.cpu,
                                assembly->with_events);
    if (!isnan(assembly->notes.work) || run->work == 0)
        run->work = assembly->notes.work;
    if (!(run->wrapped_states & 1U << STATE_ALLOCATOR))
        run->counters.allocations = run->counters.allocated_bytes = NAN;
    run->counters.processes = count_pids(run);
    if (has_region(assembly))
        keep_region(assembly);
    if (!assembly->listed->is_partial)
        add_launchers_counters(assembly);
    gaps_warn_of_lost_detail(run, assembly->warnings);
}

static void begin(struct assembly *assembly, const struct dump_file *first)
{
    struct run *run = assembly->run;
    uint64_t lead_ns = process_edges_lead_ns(first);
    assembly->origin_ns = first->header.start_ns - lead_ns;
    run->id = name_printf("%016" PRIx64, assembly->listed->id);
    run->started = image_seconds(first->header.start_unix_ns) - image_seconds(lead_ns);
    run->wrapped_states = first->header.wrapped_states;
    run->has_bytes_by_site = run->wrapped_states & 1U << STATE_ALLOCATOR;
    run->elapsed = run->work = 0;
    run->counters.cpu = run->counters.allocations = run->counters.allocated_bytes = 0;
    provenance_set_facts(run, first);
    read_notes(assembly);
}

static bool add_dumps(struct assembly *assembly, struct symbolizer *symbolizer, GError **error)
{
    FOR_EACH (struct listed_dump, dump, assembly->listed->dumps) {
        g_autoptr(DumpFile) file = dump_file_load(dump->path, error);
        if (!file)
            return false;
        if (dump == listed_run_first(assembly->listed))
            begin(assembly, file);
        add_dump(assembly, file, symbolizer);
    }
    return true;
}

struct run *assembly_read_run(const struct listed_run *listed, struct symbolizer *symbolizer,
                              bool with_events, GPtrArray *warnings, GError **error)
{
    g_autoptr(Run) run = run_create();
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func(thread_reading_destroy);
    g_autoptr(GArray) endings = g_array_new(false, false, sizeof(struct ending));
    struct assembly assembly = {.listed = listed,
                                .run = run,
                                .shared = read_shared(listed, warnings),
                                .readings = readings,
                                .warnings = warnings,
                                .endings = endings};
    assembly.with_events = with_events || has_region(&assembly);
    process_edges_init(&assembly.edges);
    links_init(&assembly.links);
    watch_reading_init(&assembly.watch, listed, symbolizer, warnings);
    bool is_whole = add_dumps(&assembly, symbolizer, error);
    if (is_whole)
        finish(&assembly);
    watch_reading_deinit(&assembly.watch);
    process_edges_deinit(&assembly.edges);
    links_deinit(&assembly.links);
    g_clear_pointer(&assembly.notes.survivors, g_hash_table_unref);
    return is_whole ? g_steal_pointer(&run) : NULL;
}

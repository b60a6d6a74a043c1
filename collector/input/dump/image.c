#include "input/dump/image.h"

#include "base/name.h"
#include "input/dump/provenance.h"
#include "model/labels.h"
#include "model/warning.h"

void *image_find(const struct image *image, dump_ref ref, enum dump_tag tag)
{
    return dump_file_record(image->file, ref, tag, 0)
               ? g_hash_table_lookup(image->by_ref, GUINT_TO_POINTER(ref))
               : NULL;
}

void image_remember(struct image *image, const void *record, void *object)
{
    g_hash_table_insert(image->by_ref, GUINT_TO_POINTER(dump_file_ref_of(image->file, record)),
                        object);
}

const char *image_labels(struct image *image, dump_ref ref)
{
    const void *record = dump_file_record(image->file, ref, DUMP_TEXT, 0);
    if (!record)
        return image->labels;
    const char *labels = image_find(image, ref, DUMP_TEXT);
    if (!labels) {
        labels = labels_merge(image->labels, dump_file_text(image->file, ref));
        image_remember(image, record, (void *)labels);
    }
    return labels;
}

/* Nothing stamps the time while every thread is blocked, so a killed process ends, as far as is
 * known, at its last sign of life. */
static uint64_t find_end(const struct dump_file *file, uint64_t known_end_ns)
{
    if (file->header.status != DUMP_RUNNING)
        return file->header.end_ns;
    uint64_t end_ns = MAX(file->header.start_ns, file->read_at_ns ?: known_end_ns);
    FOR_EACH_RECORD (struct dump_thread, thread, file, DUMP_THREAD)
        end_ns = MAX(end_ns, MAX(thread->seen_ns, thread->waiting_since_ns));
    return end_ns;
}

static struct process *add_process(const struct image *image)
{
    const struct dump_header *header = &image->file->header;
    const char *executable = provenance_value(image->file, "executable");
    g_autofree char *name = g_path_get_basename(executable ?: "[unknown]");
    struct process process = {
        .pid = (int)header->pid,
        .parent_pid = (int)header->parent_pid,
        .name = name_intern(name),
        .command = provenance_command(image->file),
        .build_id = image->stacks.executable_build_id,
        .live_dump = image->file->read_at_ns ? image->file->raw_path : NULL,
        .complete = header->status == DUMP_EXITED || header->status == DUMP_EXECUTED,
        .exits_unseen = image->stacks.executable && module_is_go(image->stacks.executable),
    };
    return run_add_process(image->run, &process);
}

static void add_counters(struct image *image)
{
    const struct dump_header *header = &image->file->header;
    image->run->has_bytes_by_site &= (header->flags & DUMP_SAMPLES_BYTES) != 0;
    struct counters counters = counters_unknown();
    if (header->peak_rss_kib)
        counters.peak_rss = header->peak_rss_kib * 1024.0;
    if (header->peak_rss_kib || header->minor_faults) {
        counters.minor_faults = (double)header->minor_faults;
        counters.major_faults = (double)header->major_faults;
        counters.voluntary_switches = (double)header->voluntary_switches;
        counters.involuntary_switches = (double)header->involuntary_switches;
    }
    counters_add(&image->run->counters, &counters);
}

static void add_events(struct image *image, GPtrArray *warnings)
{
    const struct dump_header *header = &image->file->header;
    uint64_t lost_until_ns =
        header->flags & DUMP_TOTALS_ONLY ? image->end_ns : header->overwritten_until_ns;
    if (lost_until_ns)
        image->run->events_from = MAX(image->run->events_from, image_moment(image, lost_until_ns));
    if (image->with_events && !image_add_events(image) && !image->file->read_at_ns)
        warnings_add(warnings, WARNING_DAMAGED, "%s is damaged: some of its timeline is left out.",
                     image->file->path);
}

void image_add_to_run(struct image *image, struct symbolizer *symbolizer, uint64_t known_end_ns,
                      GPtrArray *warnings)
{
    g_autoptr(GHashTable) by_ref = g_hash_table_new(NULL, NULL),
                          locks = g_hash_table_new(NULL, NULL),
                          shared_ids = g_hash_table_new(NULL, NULL),
                          file_names = g_hash_table_new(NULL, NULL);
    image->by_ref = by_ref;
    image->locks = locks;
    image->shared_ids = shared_ids;
    image->file_names = file_names;
    dump_stacks_init(&image->stacks, image->file, symbolizer);
    image->end_ns = find_end(image->file, known_end_ns);
    image->labels = provenance_labels(image->file);
    image->directory = name_intern(provenance_value(image->file, "directory"));
    image->process = add_process(image);

    image_add_threads(image);
    image_add_links(image);
    image_add_sites(image);
    image_add_blocked(image);
    image_add_ops(image);
    add_counters(image);
    add_events(image, warnings);
    image_warn(image, warnings);
    dump_stacks_deinit(&image->stacks);
    image->by_ref = image->locks = image->shared_ids = image->file_names = NULL;
}

#include "input/dump/watch_reading.h"

#include "input/launch_notes.h"
#include "model/warning.h"

#include <string.h>

struct image_samples {
    uint64_t pid, start_ns;
    GPtrArray *samples;
};

static guint image_hash(const void *image)
{
    return g_int64_hash(&((const struct image_samples *)image)->start_ns);
}

static gboolean image_equal(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(struct image_samples, samples)) == 0;
}

static void image_destroy(void *image)
{
    g_ptr_array_unref(((struct image_samples *)image)->samples);
    g_free(image);
}

static void sort_samples(struct watch_reading *watch)
{
    watch->by_image = g_hash_table_new_full(image_hash, image_equal, image_destroy, NULL);
    FOR_EACH_RECORD (struct dump_blocked_samples, samples, watch->file, DUMP_BLOCKED_SAMPLES) {
        const struct dump_blocked *site =
            DUMP_RECORD(watch->file, samples->site, DUMP_BLOCKED, struct dump_blocked);
        if (!site || !samples->count)
            continue;
        struct image_samples key = {site->pid, site->image_start_ns, NULL};
        struct image_samples *image = g_hash_table_lookup(watch->by_image, &key);
        if (!image) {
            key.samples = g_ptr_array_new();
            g_hash_table_add(watch->by_image, image = g_memdup2(&key, sizeof key));
        }
        g_ptr_array_add(image->samples, (void *)samples);
    }
}

void watch_reading_init(struct watch_reading *watch, const struct listed_run *listed,
                        struct symbolizer *symbolizer, GPtrArray *warnings)
{
    g_autofree char *path = run_path(listed->directory, listed->id, WATCH_SUFFIX);
    g_autoptr(GError) problem = NULL;
    *watch = (struct watch_reading){
        .file = g_file_test(path, G_FILE_TEST_EXISTS) ? dump_file_load(path, &problem) : NULL};
    if (problem)
        warnings_add(warnings, WARNING_DAMAGED, "%s It is left out.", problem->message);
    if (!watch->file)
        return;
    if (watch->file->damage)
        warnings_add(warnings, WARNING_DAMAGED,
                     "%s is damaged: %s. Waits that no wrapper saw may be left as other.",
                     watch->file->path, watch->file->damage);
    dump_stacks_init(&watch->stacks, watch->file, symbolizer);
    sort_samples(watch);
}

void watch_reading_deinit(struct watch_reading *watch)
{
    if (!watch->file)
        return;
    g_hash_table_unref(watch->by_image);
    dump_stacks_deinit(&watch->stacks);
    dump_file_destroy(watch->file);
}

const GPtrArray *watch_reading_samples(const struct watch_reading *watch,
                                       const struct dump_header *header)
{
    struct image_samples key = {header->pid, header->start_ns, NULL};
    const struct image_samples *image =
        watch->file ? g_hash_table_lookup(watch->by_image, &key) : NULL;
    return image ? image->samples : NULL;
}

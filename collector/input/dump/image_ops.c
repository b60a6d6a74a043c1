#include "input/dump/image.h"

#include <string.h>

static void add_op(struct image *image, const struct dump_op *record)
{
    const char *name = dump_file_text(image->file, record->key.name);
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++)
        count += record->histogram[bucket];
    if (!name || !count || record->key.phase != image->phase)
        return;
    struct op *op = run_add_op(image->run, name, image_labels(image, record->key.labels));
    op->count = count; /* the record's own may be one behind, in a live dump */
    op->seconds = image_seconds(record->ns);
    op->longest = image_seconds(record->longest_ns);
    memcpy(op->histogram, record->histogram, sizeof op->histogram);
    image_remember(image, record, op);
}

static void add_detail(struct image *image, const struct dump_op_detail *record)
{
    const struct dump_op_detail_key *key = &record->key;
    struct op *op = image_find(image, key->op, DUMP_OP);
    struct op_detail detail = {
        .site =
            image_find(image, key->site, DUMP_CALLS) ?: image_find(image, key->site, DUMP_SAMPLES),
        .band = key->band,
        .seconds = image_seconds(record->ns),
    };
    if (op && detail.site && detail.band < HISTOGRAM_BUCKETS / HISTOGRAM_BAND_BUCKETS)
        g_array_append_val(op->details, detail);
}

void image_add_ops(struct image *image)
{
    FOR_EACH_RECORD (struct dump_op, record, image->file, DUMP_OP)
        add_op(image, record);
    FOR_EACH_RECORD (struct dump_op_detail, record, image->file, DUMP_OP_DETAIL)
        add_detail(image, record);
}

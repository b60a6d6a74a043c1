#include "context/ops.h"

#include "base/clock.h"
#include "base/text.h"
#include "dump/totals.h"
#include "run/run.h"
#include "state/process.h"

#include <string.h>

enum {
    ENTRIES_TO_MERGE_WITH = 8,
    OPS_BETWEEN_MEDIANS = 1024,
    MAX_NAME = 256,
};

/* What a shiftprof_op holds. */
struct open_op {
    uint64_t start_ns;
    struct ops *owner;
    dump_ref record;
    uint32_t serial, journal_start;
    uint16_t generation, slot;
};

_Static_assert(sizeof(struct open_op) == sizeof(shiftprof_op), "it is copied whole");

void ops_begin_thread(struct ops *ops)
{
    ops->depth = 0;
    ops->labels = 0;
    memset(ops->open, 0, sizeof ops->open);
}

void ops_note(struct ops *ops, dump_ref site, uint64_t ns)
{
    uint32_t recent = (uint32_t)min(ops->journal_end - ops->journal_floor, ENTRIES_TO_MERGE_WITH);
    for (uint32_t back = 1; back <= recent; back++) {
        struct journal_entry *entry = &ops->journal[(ops->journal_end - back) % OPS_JOURNAL_SIZE];
        if (entry->site == site) {
            entry->ns += ns;
            return;
        }
    }
    ops->journal[ops->journal_end++ % OPS_JOURNAL_SIZE] = (struct journal_entry){site, ns};
}

/* Histograms are large, so when room runs short ops lose their labels, and then their names. */
static struct dump_op *find_op(const char *name, dump_ref labels)
{
    struct dump_op_key key = {totals_text(name, PRIORITY_CALL_DETAIL), labels, run_phase()};
    struct dump_op *op = NULL;
    if (key.name)
        op = totals_find(DUMP_OP, &key, sizeof key, sizeof *op, PRIORITY_CALL_DETAIL);
    key.labels = 0;
    if (!op && key.name)
        op = totals_find(DUMP_OP, &key, sizeof key, sizeof *op, PRIORITY_SAMPLE_DETAIL);
    if (!op && (key.name = totals_text("[other ops]", PRIORITY_ESSENTIAL)))
        op = totals_find(DUMP_OP, &key, sizeof key, sizeof *op, PRIORITY_ESSENTIAL);
    return op;
}

void ops_begin(struct ops *ops, shiftprof_op *opaque, const char *name)
{
    bool is_usable = name && strnlen(name, MAX_NAME) < MAX_NAME;
    struct dump_op *record = find_op(is_usable ? name : "[unnamed]", ops->labels);
    if (!record)
        return;
    ops_current(ops); /* drops the ops that have ended */
    struct open_op op = {
        .owner = ops,
        .record = dump_ref_of(record),
        .serial = ++ops->serial ?: ++ops->serial,
        .journal_start = ops->journal_floor = ops->journal_end,
        .generation = (uint16_t)process.generation,
        .slot = ops->depth++ % OPS_MAX_OPEN,
    };
    ops->open[op.slot].name = record->key.name;
    STORE(ops->open[op.slot].serial, op.serial);
    op.start_ns = clock_now();
    memcpy(opaque, &op, sizeof op);
}

/* Only the slower half is worth its detail. */
static void update_detail_bound(struct dump_op *record, uint64_t count)
{
    uint64_t below = 0;
    unsigned bucket = 0;
    while (bucket < HISTOGRAM_BUCKETS - 1 && (below += LOAD(record->histogram[bucket])) < count / 2)
        bucket++;
    STORE(record->lowest_detailed_band, bucket / HISTOGRAM_BAND_BUCKETS);
}

static void add_details(struct ops *ops, const struct open_op *op, unsigned band)
{
    uint32_t count = (uint32_t)min(ops->journal_end - op->journal_start, OPS_JOURNAL_SIZE);
    for (uint32_t back = 1; back <= count; back++) {
        const struct journal_entry *entry =
            &ops->journal[(ops->journal_end - back) % OPS_JOURNAL_SIZE];
        struct dump_op_detail_key key = {op->record, entry->site, band};
        struct dump_op_detail *detail =
            totals_find(DUMP_OP_DETAIL, &key, sizeof key, sizeof *detail, PRIORITY_SAMPLE_DETAIL);
        if (detail)
            ADD(detail->ns, entry->ns);
    }
}

void ops_end(struct ops *ops, const shiftprof_op *opaque, uint64_t end_ns)
{
    struct open_op op;
    memcpy(&op, opaque, sizeof op);
    if (!op.record || op.generation != (uint16_t)process.generation)
        return;
    struct dump_op *record = dump_at(op.record);
    uint64_t ns = end_ns - op.start_ns;
    unsigned bucket = histogram_bucket(ns), band = bucket / HISTOGRAM_BAND_BUCKETS;
    ADD(record->histogram[bucket], 1);
    ADD(record->ns, ns);
    for (uint64_t longest = LOAD(record->longest_ns); longest < ns;)
        CAS(record->longest_ns, &longest, ns);
    uint64_t count = ADD(record->count, 1) + 1;
    if (count % OPS_BETWEEN_MEDIANS == 0)
        update_detail_bound(record, count);
    if (op.owner == ops && band >= LOAD(record->lowest_detailed_band))
        add_details(ops, &op, band);
    CAS(op.owner->open[op.slot].serial, &op.serial, 0);
}

static void add_without_separators(struct text *text, const char *word)
{
    for (; *word; word++)
        text_add_bytes(text, *word == ',' || *word == '=' ? "_" : word, 1);
}

/* The thread's labels with `key` first, or left out. The collector sorts them. */
static void write_labels(struct text *labels, const char *old, const char *key, const char *value)
{
    add_without_separators(labels, key);
    text_add(labels, "=");
    size_t key_length = labels->length;
    add_without_separators(labels, value ? value : "");
    for (size_t length; *old; old += length + (old[length] == ',')) {
        length = strcspn(old, ",");
        if (strncmp(old, labels->start, key_length) != 0) {
            text_add(labels, ",");
            text_add_bytes(labels, old, length);
        }
    }
}

void ops_set_label(struct ops *ops, const char *key, const char *value)
{
    const struct dump_text *old = ops->labels ? dump_at(ops->labels) : NULL;
    char buffer[OPS_MAX_LABELS];
    struct text labels = TEXT_IN(buffer);
    write_labels(&labels, old ? old->text : "", key, value);
    const char *kept = buffer;
    if (!value)
        kept += strcspn(kept, ",") + (strchr(kept, ',') != NULL);
    ops->labels = *kept ? totals_text(kept, PRIORITY_CALL_DETAIL) : 0;
}

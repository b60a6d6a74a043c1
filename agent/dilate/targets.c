#include "dilate/targets.h"

#include "base/hash.h"
#include "unwind/modules.h"

#include <string.h>

struct dilation *dilation;

/* Ids differ between processes, and keys do not. */
static uint64_t module_hash(unsigned id)
{
    static LARGE uint64_t hashes[MODULES_MAX];
    if (id && !LOAD(hashes[id])) {
        const char *build_id = strchr(modules[id].text, '\0') + 1,
                   *key = strchr(build_id, '\0') + 1;
        STORE(hashes[id], XXH3_64bits(key, strlen(key)));
    }
    return LOAD(hashes[id]);
}

static uint64_t targets_at(uint64_t place)
{
    uint64_t module = module_hash(dump_place_module(place)), address = place & DUMP_PLACE_ADDRESS;
    for (size_t low = 0, high = dilation->range_count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct dilation_range *range = &dilation->ranges[middle];
        if (range->module != module ? range->module < module : range->end <= address)
            low = middle + 1;
        else if (range->module != module || range->start > address)
            high = middle;
        else
            return range->targets;
    }
    return 0;
}

float targets_left_on(const struct walk *walk, unsigned call_targets)
{
    uint64_t targets = call_targets;
    for (unsigned i = 0; i < walk->count; i++)
        targets |= targets_at(walk->places[i]);
    float left = 1;
    for (unsigned i = 0; i < DILATION_MAX_TARGETS; i++)
        left *= targets >> i & 1 ? dilation->left[i] : 1;
    return left;
}

static struct dilation_segment *find(struct dilation_segment *table, uint64_t key, bool may_add)
{
    enum {
        PROBES = 16
    };
    key |= 1ULL << 63;
    for (unsigned probe = 0; probe < PROBES; probe++) {
        struct dilation_segment *segment = &table[(key + probe) % (1 << DILATION_SEGMENT_BITS)];
        uint64_t found = LOAD(segment->key);
        if (!found && !may_add)
            return NULL;
        if (found == key || (!found && (CAS(segment->key, &found, key) || found == key)))
            return segment;
    }
    return NULL;
}

static uint64_t mix(uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t words[] = {a, b, c};
    return XXH3_64bits(words, sizeof words);
}

struct dilation_segment *targets_segment_at(const struct walk *walk, unsigned call)
{
    uint64_t key = call;
    for (unsigned i = 0; i < walk->count; i++)
        key = mix(key, module_hash(dump_place_module(walk->places[i])),
                  walk->places[i] & DUMP_PLACE_ADDRESS);
    return find(dilation->segments, key, true);
}

/* Stages of about ten samples, and later of an eighth of the progress so far. From 1. */
static uint64_t stage_of(uint64_t progress_ns)
{
    uint64_t steps = progress_ns / (40 * MILLISECOND), halvings = 0;
    for (; steps >= 16; steps /= 2)
        halvings++;
    return 1 + 8 * halvings + steps;
}

static struct dilation_segment *find_finer(struct position position, bool by_stage, bool may_add)
{
    if (!position.segment)
        return NULL;
    uint64_t stage = by_stage ? stage_of(position.progress_ns) : 0;
    return find(dilation->finer, mix(position.segment->key, position.thread, stage), may_add);
}

static void add_to(struct dilation_segment *segment, float left)
{
    if (!segment)
        return;
    ADD(segment->left, (uint64_t)(left * DILATION_WHOLE));
    ADD(segment->samples, 1);
}

void targets_add_sample(struct position position, float left)
{
    add_to(&dilation->all[position.left_at_start < 1], left);
    add_to(position.segment, left);
    add_to(find_finer(position, false, true), left);
    add_to(find_finer(position, true, true), left);
}

static float mean_of(const struct dilation_segment *segment, float if_unknown)
{
    uint64_t samples = segment ? LOAD(segment->samples) : 0;
    return samples ? (float)LOAD(segment->left) / DILATION_WHOLE / (float)samples : if_unknown;
}

/* Fewer samples are believed only if they differ by more than chance: two standard errors. */
static float refine(float left, const struct dilation_segment *finer)
{
    float gap = mean_of(finer, left) - left, variance = (1 - left) * (left - dilation->least_left);
    return finer && gap * gap * (float)LOAD(finer->samples) > 4 * variance ? left + gap : left;
}

float targets_left_in(struct position position)
{
    float left = mean_of(position.segment, mean_of(&dilation->all[position.left_at_start < 1],
                                                   position.left_at_start));
    return refine(refine(left, find_finer(position, false, false)),
                  find_finer(position, true, false));
}

static float mean_wait(const struct dilation_total *total)
{
    return (float)LOAD(total->ns) / (float)LOAD(total->count);
}

uint64_t targets_as_plain_wait(struct dilation_waits *waits, uint64_t ns)
{
    struct dilation_total *plain = &waits->plain, *control = &waits->control;
    if (dilation->is_control) {
        struct dilation_total *own = is_plain_launch() ? plain : control;
        ADD(own->ns, ns);
        ADD(own->count, 1);
    }
    return LOAD(plain->count) && LOAD(control->count)
               ? (uint64_t)((float)ns * mean_wait(plain) / mean_wait(control))
               : ns;
}

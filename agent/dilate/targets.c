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

struct dilation_segment *targets_segment_at(const struct walk *walk, unsigned call)
{
    enum {
        PROBES = 16
    };
    uint64_t key = call;
    for (unsigned i = 0; i < walk->count; i++) {
        uint64_t words[] = {key, module_hash(dump_place_module(walk->places[i])),
                            walk->places[i] & DUMP_PLACE_ADDRESS};
        key = XXH3_64bits(words, sizeof words);
    }
    key |= 1ULL << 63;
    for (unsigned probe = 0; probe < PROBES; probe++) {
        struct dilation_segment *segment =
            &dilation->segments[(key + probe) % LENGTH(dilation->segments)];
        uint64_t found = LOAD(segment->key);
        if (found == key || (!found && (CAS(segment->key, &found, key) || found == key)))
            return segment;
    }
    return NULL;
}

static void add_to(struct dilation_segment *segment, float left)
{
    ADD(segment->left, (uint64_t)(left * DILATION_WHOLE));
    ADD(segment->samples, 1);
}

void targets_add_sample(struct dilation_segment *segment, float left_at_start, float left)
{
    if (segment)
        add_to(segment, left);
    add_to(&dilation->all[left_at_start < 1], left);
}

static float mean_of(const struct dilation_segment *segment, float if_unknown)
{
    uint64_t samples = segment ? LOAD(segment->samples) : 0;
    return samples ? (float)LOAD(segment->left) / DILATION_WHOLE / (float)samples : if_unknown;
}

float targets_left_in(const struct dilation_segment *segment, float left_at_start)
{
    return mean_of(segment, mean_of(&dilation->all[left_at_start < 1], left_at_start));
}

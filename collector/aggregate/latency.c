#include "aggregate/latency.h"

#include "base/each.h"
#include "base/map.h"

#include <math.h>

enum {
    BANDS = HISTOGRAM_BUCKETS / HISTOGRAM_BAND_BUCKETS,
    TAIL_HOTSPOTS = 8,
};

/* What is gathered for one latency before it is worked out. */
struct gathering {
    GPtrArray *ops;
    double on_cpu;
    GHashTable *by_labels; /* struct gathering */
};

static void gathering_destroy(void *data)
{
    struct gathering *gathering = data;
    g_ptr_array_unref(gathering->ops);
    g_hash_table_unref(gathering->by_labels);
    g_free(gathering);
}

static GHashTable *gatherings_create(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, gathering_destroy);
}

static struct gathering *gather_op(GHashTable *gatherings, const char *key, struct op *op)
{
    struct gathering *gathering = MAP_AT(struct gathering, gatherings, key);
    if (!gathering->ops)
        *gathering = (struct gathering){g_ptr_array_new(), 0, gatherings_create()};
    g_ptr_array_add(gathering->ops, op);
    return gathering;
}

static void gather_run(GHashTable *by_op, const struct run *run)
{
    FOR_EACH (struct op, op, run->ops)
        if (op->count)
            gather_op(gather_op(by_op, op->name, op)->by_labels, op->labels, op);
    FOR_EACH (struct site, site, run->sites) {
        struct gathering *whole = site->op ? g_hash_table_lookup(by_op, site->op) : NULL;
        if (!whole)
            continue;
        whole->on_cpu += fmax(site->on_cpu, 0);
        struct gathering *part = g_hash_table_lookup(whole->by_labels, site->labels);
        if (part)
            part->on_cpu += fmax(site->on_cpu, 0);
    }
}

/* Sets the tail's count and mean, and how much of each band's time belongs to it. Detail is kept
 * by band, so the band in which the tail begins gives the tail's share of its time. */
static void measure_tail(struct tail *tail, const struct histogram *histogram, double shares[BANDS])
{
    tail->count = ceil((double)histogram->count * TAIL_SHARE);
    double left = tail->count;
    for (unsigned band = BANDS; band-- > 0 && left > 0;) {
        double in_band = 0, in_tail = 0;
        for (unsigned i = HISTOGRAM_BAND_BUCKETS; i-- > 0;) {
            unsigned bucket = band * HISTOGRAM_BAND_BUCKETS + i;
            double count = (double)histogram->buckets[bucket], taken = fmin(count, left);
            in_band += count * histogram_bucket_seconds(histogram, bucket);
            in_tail += taken * histogram_bucket_seconds(histogram, bucket);
            left -= taken;
        }
        shares[band] = in_band > 0 ? in_tail / in_band : 0;
        tail->seconds += in_tail / tail->count;
    }
}

/* Each site's mean time in an instance of the tail. */
static GArray *find_tail_sites(const struct tail *tail, const double shares[BANDS],
                               const GPtrArray *ops)
{
    GArray *sites = g_array_new(false, false, sizeof(struct site));
    FOR_EACH (struct op, op, ops) {
        FOR_EACH_ITEM (const struct op_detail, detail, op->details) {
            if (detail->band >= BANDS || shares[detail->band] == 0 || !(detail->site->seconds > 0))
                continue;
            struct site site = *detail->site;
            double seconds = detail->seconds * shares[detail->band], part = seconds / site.seconds;
            site.seconds = seconds / tail->count;
            site.on_cpu = fmax(site.on_cpu, 0) * part / tail->count;
            site.samples = round(site.samples * part);
            site.calls = NAN;
            g_array_append_val(sites, site);
        }
    }
    return sites;
}

/* A sample stands for milliseconds, which can be more than the whole op that it fell in. So sampled
 * time is scaled down to what the op's timed calls leave. */
static double scale_for_samples(const GArray *sites, double seconds)
{
    double sampled = 0;
    FOR_EACH_ITEM (const struct site, site, sites) {
        if (state_is_timed(site->state))
            seconds -= site->seconds;
        else
            sampled += site->seconds;
    }
    return sampled > 0 ? CLAMP(seconds / sampled, 0, 1) : 1;
}

static void explain_tail(struct tail *tail, const struct histogram *histogram, const GPtrArray *ops)
{
    double shares[BANDS] = {0};
    measure_tail(tail, histogram, shares);
    g_autoptr(GArray) sites = find_tail_sites(tail, shares, ops);
    double scale = scale_for_samples(sites, tail->seconds);
    FOR_EACH_ITEM (struct site, site, sites) {
        site->seconds *= state_is_timed(site->state) ? 1 : scale;
        site->on_cpu = fmin(site->on_cpu, site->seconds);
        tail->on_cpu += site->on_cpu;
    }
    tail->aggregate = aggregate_of_sites(sites);
    tail->on_cpu = sites->len ? fmin(tail->on_cpu, tail->seconds) : NAN;
    tail->hotspots = hotspots_largest(tail->aggregate, NULL, TAIL_HOTSPOTS);
}

static void latency_destroy(void *data)
{
    struct latency *latency = data;
    g_ptr_array_unref(latency->tail.hotspots);
    aggregate_destroy(latency->tail.aggregate);
    g_ptr_array_unref(latency->by_labels);
    g_free(latency);
}

static struct latency *latency_create(const struct gathering *gathering, unsigned runs)
{
    const struct op *first = gathering->ops->pdata[0];
    struct latency *latency = g_new0(struct latency, 1);
    latency->op = first->name;
    latency->labels = g_hash_table_size(gathering->by_labels) > 1 ? NULL : first->labels;
    latency->by_labels = g_ptr_array_new_with_free_func(latency_destroy);
    FOR_EACH (struct op, op, gathering->ops)
        histogram_add(&latency->histogram, op);
    for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++)
        latency->seconds[statistic] = histogram_statistic(&latency->histogram, statistic);

    double count = (double)latency->histogram.count;
    latency->count = count / runs;
    latency->on_cpu = gathering->on_cpu > 0
                          ? fmin(gathering->on_cpu / count, latency->seconds[STATISTIC_MEAN])
                          : NAN;
    explain_tail(&latency->tail, &latency->histogram, gathering->ops);
    return latency;
}

static int most_time_first(const void *left, const void *right)
{
    const struct latency *a = ELEMENT(struct latency, left), *b = ELEMENT(struct latency, right);
    if (a->histogram.seconds != b->histogram.seconds)
        return a->histogram.seconds < b->histogram.seconds ? 1 : -1;
    return a->op != b->op ? g_strcmp0(a->op, b->op) : g_strcmp0(a->labels, b->labels);
}

static void add_by_labels(struct latency *latency, GHashTable *gatherings, unsigned runs)
{
    FOR_EACH_VALUE (struct gathering, part, gatherings)
        if (g_hash_table_size(gatherings) > 1)
            g_ptr_array_add(latency->by_labels, latency_create(part, runs));
    g_ptr_array_sort(latency->by_labels, most_time_first);
}

GPtrArray *latencies_find(const struct profile *profile)
{
    g_autoptr(GHashTable) by_op = gatherings_create();
    FOR_EACH (struct run, run, profile->runs)
        gather_run(by_op, run);

    GPtrArray *latencies = g_ptr_array_new_with_free_func(latency_destroy);
    FOR_EACH_VALUE (struct gathering, gathering, by_op) {
        struct latency *latency = latency_create(gathering, profile->runs->len);
        add_by_labels(latency, gathering->by_labels, profile->runs->len);
        g_ptr_array_add(latencies, latency);
    }
    g_ptr_array_sort(latencies, most_time_first);
    return latencies;
}

const struct latency *latencies_lookup(const GPtrArray *latencies, const char *op)
{
    FOR_EACH (struct latency, latency, latencies)
        if (latency->op == op)
            return latency;
    return NULL;
}

bool latency_is_settled(const struct latency *latency, enum statistic statistic)
{
    return (double)latency->histogram.count >= statistic_observations_needed(statistic);
}

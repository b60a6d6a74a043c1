#include "push/pyroscope.h"

#include "base/each.h"
#include "base/name.h"
#include "export/pprof.h"
#include "model/labels.h"
#include "push/series_name.h"

#include <math.h>

#define NEWEST_SECONDS 600.0
#define CLOCK_MARGIN_SECONDS 300.0

/* The server drops a profile as a duplicate if another of its series starts in its millisecond. */
#define DISTINCT_SECONDS 0.002

enum {
    MOST_SAMPLES = 16000,
    /* A profile may have 4 MiB, but one past the 2 MB burst of the rate limit never gets in. */
    MOST_BYTES = 1500 * 1000,
    /* How often a profile is halved for a server that finds it too large. */
    MOST_HALVINGS = 8,
};

/* One batch on its way. */
struct shipment {
    struct pyroscope *pyroscope;
    const struct batch *batch;
    struct parcel parcel;
    bool is_untimely;
    double *last_start; /* of the profiles sent in this series and state */
};

static GBytes *encode(const struct shipment *shipment, const struct increment *increments,
                      size_t count)
{
    const struct batch *batch = shipment->batch;
    g_autoptr(Encoder) encoder = encoder_create();
    pprof_add_weight_column(encoder, series_name_word(batch->unit), batch->state,
                            batch->sample_period);
    encoder_set_time(encoder, shipment->parcel.from,
                     shipment->parcel.until - shipment->parcel.from);
    for (size_t i = 0; i < count; i++)
        encoder_add_sample(encoder, increments[i].stack, &increments[i].weight);
    return encoder_pack(encoder);
}

static void note_refusal(struct shipment *shipment)
{
    struct pyroscope *pyroscope = shipment->pyroscope;
    pyroscope->refused++;
    pyroscope->refusal = name_printf(
        "%s of %s: %s%s", state_name(shipment->batch->state), shipment->parcel.series,
        pyroscope->reason,
        shipment->is_untimely ? "; servers take only the last hour by default, so try --now" : "");
    warnings_add(pyroscope->warnings, WARNING_REFUSED, "The server refused %s.",
                 pyroscope->refusal);
}

/* DELIVERY_TOO_LARGE with `*asked` false if it was not even sent. */
static enum delivery_result try_whole(struct shipment *shipment, const struct increment *increments,
                                      size_t count, bool *asked)
{
    struct parcel *parcel = &shipment->parcel;
    parcel->from = fmax(parcel->from, *shipment->last_start + DISTINCT_SECONDS);
    parcel->until = fmax(parcel->until, parcel->from);
    g_autoptr(GBytes) profile = count <= MOST_SAMPLES ? encode(shipment, increments, count) : NULL;
    *asked = profile && (g_bytes_get_size(profile) <= MOST_BYTES || count == 1);
    if (!*asked)
        return DELIVERY_TOO_LARGE;
    parcel->profile = profile;
    *shipment->last_start = parcel->from;
    const char *reason;
    enum delivery_result result = courier_deliver(&shipment->pyroscope->courier, parcel, &reason);
    if (result != DELIVERY_ACCEPTED)
        shipment->pyroscope->reason = reason;
    return result;
}

static enum delivery_result send_part(struct shipment *shipment, const struct increment *increments,
                                      size_t count, unsigned halvings)
{
    bool asked;
    enum delivery_result result = try_whole(shipment, increments, count, &asked);
    if (result == DELIVERY_TOO_LARGE && count > 1 && halvings < MOST_HALVINGS) {
        size_t half = count / 2;
        result = send_part(shipment, increments, half, halvings + asked);
        return result == DELIVERY_ACCEPTED
                   ? send_part(shipment, increments + half, count - half, halvings + asked)
                   : result;
    }
    if (result == DELIVERY_UNAVAILABLE || result == DELIVERY_DENIED)
        return result;
    backlog_settle(increments, count);
    if (result == DELIVERY_ACCEPTED)
        shipment->pyroscope->accepted++;
    else
        note_refusal(shipment);
    return DELIVERY_ACCEPTED;
}

/* A profile is filed under its start, so that of a long run is brought within the server's reach.
 */
static void choose_times(struct shipment *shipment)
{
    const struct batch *batch = shipment->batch;
    double now = (double)g_get_real_time() / G_USEC_PER_SEC,
           oldest = now - PYROSCOPE_OLDEST_SECONDS;
    double duration = fmax(batch->until - batch->from, 0);
    double until = shipment->pyroscope->as_now || isnan(batch->from) ? now : batch->from + duration;
    shipment->parcel.from = fmin(fmax(until - duration, oldest + CLOCK_MARGIN_SECONDS), until);
    if (until < oldest)
        shipment->parcel.from = until - duration;
    shipment->parcel.until = until;
    shipment->is_untimely = until < oldest || until > now + NEWEST_SECONDS;
}

static double *starts_of(struct pyroscope *pyroscope, const char *series)
{
    if (!pyroscope->starts)
        pyroscope->starts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (!g_hash_table_contains(pyroscope->starts, series))
        g_hash_table_insert(pyroscope->starts, (void *)series, g_new0(double, STATE_COUNT));
    return g_hash_table_lookup(pyroscope->starts, series);
}

void pyroscope_deinit(struct pyroscope *pyroscope)
{
    courier_deinit(&pyroscope->courier);
    g_clear_pointer(&pyroscope->starts, g_hash_table_unref);
}

enum delivery_result pyroscope_send(struct pyroscope *pyroscope, const GPtrArray *batches)
{
    FOR_EACH (struct batch, batch, batches) {
        const char *service = pyroscope->service ?: batch->program ?: "unknown";
        struct shipment shipment = {
            .pyroscope = pyroscope,
            .batch = batch,
            .parcel.series = series_name(service, labels_merge(batch->labels, pyroscope->labels),
                                         pyroscope->warnings),
        };
        shipment.last_start = &starts_of(pyroscope, shipment.parcel.series)[batch->state];
        choose_times(&shipment);
        enum delivery_result result = send_part(
            &shipment, (struct increment *)batch->increments->data, batch->increments->len, 0);
        if (result != DELIVERY_ACCEPTED)
            return result;
    }
    return DELIVERY_ACCEPTED;
}

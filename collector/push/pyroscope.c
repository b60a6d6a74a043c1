#include "push/pyroscope.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/map.h"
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
    MOST_SPLITS = 8,
};

/* A batch that is being sent, as one profile or several. */
struct upload {
    struct pyroscope *pyroscope;
    const struct batch *batch;
    const char *series;
    double from, until;
    bool is_out_of_window;
    double *last_start; /* of the profiles sent in this series and state */
};

static GBytes *encode(const struct upload *upload, const struct increment *increments, size_t count)
{
    const struct batch *batch = upload->batch;
    g_autoptr(Encoder) encoder = encoder_create();
    pprof_add_weight_column(encoder, series_name_word(batch->unit), batch->state,
                            batch->sample_period);
    encoder_set_time(encoder, upload->from, upload->until - upload->from);
    for (size_t i = 0; i < count; i++)
        encoder_add_sample(encoder, increments[i].stack, &increments[i].weight);
    return encoder_pack(encoder);
}

static void note_refusal(struct upload *upload)
{
    struct pyroscope *pyroscope = upload->pyroscope;
    pyroscope->refused++;
    pyroscope->refusal = name_printf(
        "%s of %s: %s%s", state_name(upload->batch->state), upload->series,
        pyroscope->client.reason,
        upload->is_out_of_window ? "; servers take only the last hour by default, so try --now"
                                 : "");
    warnings_add(pyroscope->warnings, WARNING_REFUSED, "The server refused %s.",
                 pyroscope->refusal);
}

/* Halves what is too large. `splits` counts the times that the server has asked for that.
 * NOLINTNEXTLINE(misc-no-recursion): each level halves `count` */
static enum ingest_result send_part(struct upload *upload, const struct increment *increments,
                                    size_t count, unsigned splits)
{
    upload->from = fmax(upload->from, *upload->last_start + DISTINCT_SECONDS);
    upload->until = fmax(upload->until, upload->from);
    g_autoptr(GBytes) profile = count <= MOST_SAMPLES ? encode(upload, increments, count) : NULL;
    enum ingest_result result = INGEST_TOO_LARGE;
    if (profile && (g_bytes_get_size(profile) <= MOST_BYTES || count == 1)) {
        *upload->last_start = upload->from;
        result = ingest_post(&upload->pyroscope->client, upload->series, upload->from,
                             upload->until, profile);
        splits++;
    }
    if (result == INGEST_TOO_LARGE && count > 1 && splits <= MOST_SPLITS) {
        size_t half = count / 2;
        result = send_part(upload, increments, half, splits);
        return result == INGEST_ACCEPTED
                   ? send_part(upload, increments + half, count - half, splits)
                   : result;
    }
    if (result == INGEST_UNAVAILABLE || result == INGEST_DENIED)
        return result;
    backlog_acknowledge(increments, count);
    if (result == INGEST_ACCEPTED)
        upload->pyroscope->accepted++;
    else
        note_refusal(upload);
    return INGEST_ACCEPTED;
}

/* The server goes by a profile's start, so a long run's is moved into its ingestion window. */
static void choose_times(struct upload *upload)
{
    const struct batch *batch = upload->batch;
    double now = clock_unix_seconds(), oldest = now - PYROSCOPE_OLDEST_SECONDS;
    double duration = fmax(batch->until - batch->from, 0);
    double until = upload->pyroscope->as_now || isnan(batch->from) ? now : batch->from + duration;
    upload->from = fmin(fmax(until - duration, oldest + CLOCK_MARGIN_SECONDS), until);
    if (until < oldest)
        upload->from = until - duration;
    upload->until = until;
    upload->is_out_of_window = until < oldest || until > now + NEWEST_SECONDS;
}

void pyroscope_init(struct pyroscope *pyroscope)
{
    *pyroscope = (struct pyroscope){.warnings = warnings_create(), .starts = map_create()};
}

void pyroscope_deinit(struct pyroscope *pyroscope)
{
    ingest_client_deinit(&pyroscope->client);
    g_ptr_array_unref(pyroscope->warnings);
    g_hash_table_unref(pyroscope->starts);
}

enum ingest_result pyroscope_send(struct pyroscope *pyroscope, const GPtrArray *batches)
{
    FOR_EACH (struct batch, batch, batches) {
        const char *service = pyroscope->service ?: batch->program ?: "unknown";
        struct upload upload = {
            .pyroscope = pyroscope,
            .batch = batch,
            .series = series_name(service, labels_merge(batch->labels, pyroscope->labels),
                                  pyroscope->warnings),
        };
        double *starts = map_slot(pyroscope->starts, upload.series, sizeof(double[STATE_COUNT]));
        upload.last_start = &starts[batch->state];
        choose_times(&upload);
        enum ingest_result result = send_part(&upload, (struct increment *)batch->increments->data,
                                              batch->increments->len, 0);
        if (result != INGEST_ACCEPTED)
            return result;
    }
    return INGEST_ACCEPTED;
}

#include "push/feed.h"

#include "base/each.h"
#include "base/format.h"
#include "base/notice.h"
#include "push/watch.h"

#include <string.h>

struct progress {
    const struct feed *feed;
    struct backlog *backlog;
    GHashTable *codes_told; /* of the input's warnings, whose figures change as it grows */
    unsigned warnings_told; /* of the server's */
    unsigned rounds;
    bool seen_running;
    enum delivery_result result;
};

static void tell_of_input(struct progress *progress, const struct profile *profile)
{
    FOR_EACH (struct warning, warning, profile->warnings)
        if (warning_level(warning->code) != LEVEL_EXPECTED && warning->code != WARNING_INCOMPLETE &&
            g_hash_table_add(progress->codes_told, (void *)warning_name(warning->code)))
            notice("%s", warning->message);
}

/* The last refusal of all is left for the closing message. */
static void tell_of_server(struct progress *progress, bool is_last)
{
    const struct pyroscope *pyroscope = progress->feed->pyroscope;
    for (; progress->warnings_told < pyroscope->warnings->len; progress->warnings_told++) {
        const struct warning *warning = pyroscope->warnings->pdata[progress->warnings_told];
        if (!is_last || progress->result != DELIVERY_ACCEPTED || !pyroscope->refusal ||
            !strstr(warning->message, pyroscope->refusal))
            notice("%s", warning->message);
    }
}

/* Days of history would land on one moment of the server's timeline. */
static void skip_old_history(GPtrArray *batches)
{
    double oldest = (double)g_get_real_time() / G_USEC_PER_SEC - PYROSCOPE_OLDEST_SECONDS;
    unsigned count = batches->len;
    for (unsigned i = count; i-- > 0;) {
        const struct batch *batch = batches->pdata[i];
        if (batch->from < oldest) {
            backlog_settle((struct increment *)batch->increments->data, batch->increments->len);
            g_ptr_array_remove_index(batches, i);
        }
    }
    if (batches->len < count)
        notice("A run began over an hour ago, so only its time from now on is sent.");
}

static bool is_complete(const struct profile *profile)
{
    FOR_EACH (struct run, run, profile->runs)
        if (!run->complete)
            return false;
    return true;
}

/* Returns whether to read again. A program in another container cannot be seen to be running,
 * but its dump still grows. */
static bool send_round(struct progress *progress, const struct profile *profile, bool is_last)
{
    const struct feed *feed = progress->feed;
    g_autoptr(GPtrArray) batches = backlog_collect(progress->backlog, profile);
    bool has_grown = batches->len && progress->result == DELIVERY_ACCEPTED;
    progress->seen_running |= watch_is_running(profile);
    bool goes_on = !is_last && !is_complete(profile) && (has_grown || progress->seen_running);
    if (feed->interval > 0 && !progress->rounds++ && !feed->pyroscope->as_now)
        skip_old_history(batches);

    progress->result = pyroscope_send(feed->pyroscope, batches);
    goes_on &= progress->result != DELIVERY_DENIED;
    tell_of_server(progress, !goes_on);
    if (goes_on && progress->result == DELIVERY_UNAVAILABLE)
        notice("The server is not taking profiles: %s. They are kept for the next try.",
               feed->pyroscope->reason);
    return goes_on;
}

static bool conclude(const struct progress *progress, GError **error)
{
    const struct pyroscope *pyroscope = progress->feed->pyroscope;
    const char *url = pyroscope->courier.ingest_url,
               *accepted = format_counted(pyroscope->accepted, "profile");
    if (progress->result != DELIVERY_ACCEPTED)
        return fail(error, "cannot send to %s: %s. It had accepted %s, and the rest were not sent.",
                    url, pyroscope->reason, accepted);
    if (pyroscope->refused)
        return fail(error, "%s accepted %s and refused %u, last %s.", url, accepted,
                    pyroscope->refused, pyroscope->refusal);
    return true;
}

bool feed_run(const struct feed *feed, GError **error)
{
    g_autoptr(Backlog) backlog = backlog_create();
    g_autoptr(GHashTable) codes_told = g_hash_table_new(NULL, NULL);
    struct progress progress = {feed, backlog, codes_told, .result = DELIVERY_ACCEPTED};
    if (feed->interval > 0)
        watch_catch_signals();
    for (bool is_last = feed->interval == 0;;) {
        g_autoptr(Profile) profile = feed->load(feed->data, error);
        if (!profile)
            return false;
        tell_of_input(&progress, profile);
        if (!send_round(&progress, profile, is_last))
            return conclude(&progress, error);
        watch_wait(profile, feed->interval, progress.seen_running);
        is_last = watch_was_interrupted() || (progress.seen_running && !watch_is_running(profile));
    }
}

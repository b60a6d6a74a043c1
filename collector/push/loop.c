#include "push/loop.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/format.h"
#include "base/notice.h"
#include "input/dump/dump_file.h"

#include <signal.h>
#include <string.h>

#define POLL_SECONDS 0.2

static volatile sig_atomic_t interrupted;

static void note_interruption(G_GNUC_UNUSED int signal)
{
    interrupted = true;
}

/* Each code is given once, since a message's figures change as the input grows. */
static void warn_of_input(const struct profile *profile, bool warned[WARNING_COUNT])
{
    FOR_EACH (struct warning, warning, profile->warnings) {
        if (warning_level(warning->code) != LEVEL_EXPECTED && !warned[warning->code])
            notice("%s", warning->message);
        warned[warning->code] = true;
    }
}

/* Days of history would land on one moment of the server's timeline. */
static void skip_old_history(GPtrArray *batches)
{
    unsigned count = batches->len;
    for (unsigned i = count; i-- > 0;) {
        const struct batch *batch = batches->pdata[i];
        if (batch->from < clock_unix_seconds() - PYROSCOPE_OLDEST_SECONDS) {
            backlog_acknowledge((struct increment *)batch->increments->data,
                                batch->increments->len);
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

/* Whether a process was running when the profile was read and, if `still`, is running now. */
static bool is_running(const struct profile *profile, bool still)
{
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct process, process, run->processes)
            if (process->live_dump && (!still || dump_file_is_live(process->live_dump)))
                return true;
    return false;
}

/* Returns early on a signal, or if the program is seen to stop. */
static void wait_for_next_round(const struct profile *profile, double interval)
{
    double end = clock_seconds() + interval;
    for (double left; !interrupted && (left = end - clock_seconds()) > 0 &&
                      is_running(profile, true) == is_running(profile, false);)
        g_usleep((gulong)(MIN(left, POLL_SECONDS) * G_USEC_PER_SEC));
}

static bool check_all_sent(const struct pyroscope *pyroscope, enum ingest_result result,
                           GError **error)
{
    const char *accepted = format_counted(pyroscope->accepted, "profile");
    if (result != INGEST_ACCEPTED)
        return fail(error, "cannot send to %s: %s. It had accepted %s, and the rest were not sent.",
                    pyroscope->client.url, pyroscope->client.reason, accepted);
    return !pyroscope->refused ||
           fail(error, "%s accepted %s and refused %u, last %s.", pyroscope->client.url, accepted,
                pyroscope->refused, pyroscope->refusal);
}

bool push_loop(struct pyroscope *pyroscope, profile_loader *load, const void *data, double interval,
               GError **error)
{
    struct sigaction action = {.sa_handler = note_interruption,
                               .sa_flags = SA_RESETHAND | SA_RESTART};
    if (interval > 0) {
        sigaction(SIGINT, &action, NULL);
        sigaction(SIGTERM, &action, NULL);
    }
    g_autoptr(GHashTable) backlog = backlog_create();
    bool warned[WARNING_COUNT] = {[WARNING_INCOMPLETE] = true}, seen_running = false;
    enum ingest_result result = INGEST_ACCEPTED;
    for (unsigned round = 0, shown = 0;; round++) {
        bool is_last = interval == 0 || interrupted;
        g_autoptr(Profile) profile = load(data, error);
        if (!profile)
            return false;
        warn_of_input(profile, warned);
        g_autoptr(GPtrArray) batches = backlog_collect(backlog, profile);
        /* A program in another container may not be seen to run, but its dump still grows. */
        bool has_grown = batches->len && result == INGEST_ACCEPTED && !is_complete(profile);
        is_last |= !is_running(profile, false) && (seen_running || !has_grown);
        seen_running |= is_running(profile, false);
        if (interval > 0 && round == 0 && !pyroscope->as_now)
            skip_old_history(batches);

        result = pyroscope_send(pyroscope, batches);
        is_last |= result == INGEST_DENIED;
        /* The last refusal of all is left for the closing message. */
        const char *closing = is_last && result == INGEST_ACCEPTED ? pyroscope->refusal : NULL;
        while (shown < pyroscope->warnings->len) {
            const struct warning *warning = pyroscope->warnings->pdata[shown++];
            if (!closing || !strstr(warning->message, closing))
                notice("%s", warning->message);
        }
        if (is_last)
            return check_all_sent(pyroscope, result, error);
        if (result == INGEST_UNAVAILABLE)
            notice("The server is not taking profiles: %s. They are kept for the next try.",
                   pyroscope->client.reason);
        wait_for_next_round(profile, interval);
    }
}

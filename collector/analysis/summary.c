#include "analysis/summary.h"

#include "base/each.h"

enum {
    MOST_WORKING = 15,
    MOST_WAITING = 6,
};

/* A wait that holds work up belongs with the work, unless more threads wait than could ever run. */
static bool is_working(const GPtrArray *entries, const void *data)
{
    const struct overview *overview = data;
    const struct entry *first = entries->pdata[0];
    if (!first->passive || first->in_op || first->place.state == STATE_OTHER)
        return true;
    struct amount amount = entries_amount(entries, SIDE_A);
    return amount.holding_up > amount.weight / 2 &&
           amount.weight <= overview->cpus * overview->elapsed;
}

static bool is_waiting(const GPtrArray *entries, const void *overview)
{
    return !is_working(entries, overview);
}

static double working_total(const struct summary *summary)
{
    double total = 0;
    g_autoptr(GPtrArray) spots = entries_group_by_spot(summary->account->entries);
    FOR_EACH (GPtrArray, spot, spots)
        total += is_working(spot, &summary->overview) ? entries_amount(spot, SIDE_A).weight : 0;
    return total;
}

static int heavier_entry_first(const void *left, const void *right)
{
    double a = (*(struct entry *const *)left)->amount[SIDE_A].weight;
    double b = (*(struct entry *const *)right)->amount[SIDE_A].weight;
    return (a < b) - (a > b);
}

static double thread_work(const struct thread *thread)
{
    return thread->lifetime - thread->ledger[STATE_WAIT] - thread->ledger[STATE_IDLE];
}

static int busier_thread_first(const void *left, const void *right)
{
    double a = thread_work(*(struct thread *const *)left);
    double b = thread_work(*(struct thread *const *)right);
    return (a < b) - (a > b);
}

GPtrArray *threads_busiest_first(const struct run *run)
{
    GPtrArray *threads = g_ptr_array_new();
    g_ptr_array_extend(threads, run->threads, NULL, NULL);
    g_ptr_array_sort(threads, busier_thread_first);
    return threads;
}

struct summary *summary_create(const struct profile *profile)
{
    struct summary *summary = g_new0(struct summary, 1);
    overview_init(&summary->overview, profile, BASIS_PER_RUN);
    summary->account = account_create(&summary->overview, NULL, NULL);
    g_ptr_array_sort(summary->account->entries, heavier_entry_first);
    summary->working =
        spots_largest(summary->account, is_working, &summary->overview, MOST_WORKING);
    summary->working_total = working_total(summary);
    summary->waiting =
        spots_largest(summary->account, is_waiting, &summary->overview, MOST_WAITING);

    summary->allocator = allocator_use_of(summary->account, SIDE_A);
    summary->newest = profile->runs->pdata[profile->runs->len - 1];
    summary->threads = threads_busiest_first(summary->newest);

    summary->warnings = overview_warnings(&summary->overview);
    return summary;
}

void summary_destroy(struct summary *summary)
{
    if (!summary)
        return;
    overview_deinit(&summary->overview);
    g_ptr_array_unref(summary->working);
    g_ptr_array_unref(summary->waiting);
    account_destroy(summary->account);
    g_ptr_array_unref(summary->threads);
    g_ptr_array_unref(summary->warnings);
    g_free(summary);
}

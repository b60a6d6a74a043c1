#include "model/cpu_time.h"

#include "base/each.h"

#include <math.h>
#include <string.h>

void run_keep_cpu_time(struct run *run)
{
    g_array_set_size(run->events, 0);
    g_ptr_array_set_size(run->ops, 0);
    double whole = 0;
    FOR_EACH (struct thread, thread, run->threads) {
        memset(thread->ledger, 0, sizeof thread->ledger);
        thread->ledger[STATE_CPU] = thread->lifetime = thread->working = thread->on_cpu;
        whole += thread->on_cpu;
    }
    FOR_EACH (struct thread, thread, run->threads) {
        thread->start *= whole / run->elapsed;
        thread->end *= whole / run->elapsed;
    }
    run->elapsed = whole;

    FOR_EACH (struct site, site, run->sites) {
        if (site->state == STATE_CPU || !site->thread)
            continue;
        double *ledger = ((struct thread *)site->thread)->ledger;
        site->seconds = fmin(fmax(site->on_cpu, 0), site->seconds);
        ledger[site->state] += site->seconds;
        ledger[STATE_CPU] = fmax(ledger[STATE_CPU] - site->seconds, 0);
    }
}

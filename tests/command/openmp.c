/* Two OpenMP threads that wait for each other in every way. The one that is waited for sleeps. */
#include "../agent/programs/scenario.h"

#include <omp.h>

enum {
    HOLD_US = 300000,
    OTHER_LOCKS = 4096,
};

static omp_lock_t table_lock;
static int turn;

/* Thread 1 comes second. */
static void await_turn(int wanted)
{
    while (omp_get_thread_num() == 1 && __atomic_load_n(&turn, __ATOMIC_ACQUIRE) < wanted)
        usleep(1000);
}

NAMED void keep_if_first(void)
{
    if (omp_get_thread_num() == 0) {
        __atomic_fetch_add(&turn, 1, __ATOMIC_RELEASE);
        usleep(HOLD_US);
    }
}

NAMED void in_critical(void)
{
    await_turn(1);
#pragma omp critical
    keep_if_first();
}

NAMED void in_named_critical(void)
{
    await_turn(2);
#pragma omp critical(named)
    keep_if_first();
}

/* So many that some share the agent's place for the one that is held. */
static void use_other_locks(void)
{
    static omp_lock_t others[OTHER_LOCKS];
    for (int i = 0; i < OTHER_LOCKS; i++) {
        omp_init_lock(&others[i]);
        omp_set_lock(&others[i]);
        omp_unset_lock(&others[i]);
    }
}

NAMED void in_lock(void)
{
    await_turn(3);
    if (omp_get_thread_num() == 1)
        use_other_locks();
    omp_set_lock(&table_lock);
    keep_if_first();
    omp_unset_lock(&table_lock);
}

NAMED void at_barrier(void)
{
    keep_if_first();
#pragma omp barrier
}

int run(void);
int run(void)
{
    int sum = 0;
    omp_init_lock(&table_lock);
#pragma omp parallel num_threads(2)
    {
        in_critical();
        in_named_critical();
        in_lock();
        at_barrier();
        work(USUAL_WORK);
    }
#pragma omp parallel for num_threads(2) schedule(dynamic, 3) reduction(+ : sum)
    for (int i = 5; i < 100; i += 2)
        sum += i;
    int marks[100] = {0};
#pragma omp parallel for num_threads(2) schedule(guided, 3)
    for (int i = 5; i < 100; i += 2)
        marks[i] = i;
    for (int i = 0; i < 100; i++)
        sum -= marks[i];
    return sum;
}

int main(void)
{
    return run();
}

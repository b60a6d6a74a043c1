/* Exceptions, cancellation, operator new and the standard library's waits. */
#include "scenario.h"

#include <future>
#include <new>
#include <stdexcept>
#include <thread>

SCENARIO(new_throws_through_the_wrapper)
{
    volatile size_t too_much = SIZE_MAX / 4;
    for (int i = 0; i < 100; i++) {
        bool caught = false;
        try {
            char *volatile block = new char[too_much];
            delete[] block;
        } catch (const std::bad_alloc &) {
            caught = true;
        }
        CHECK(caught && !new (std::nothrow) char[too_much]);
    }
    work(USUAL_WORK);
}

static bool was_destroyed;

struct witness {
    ~witness()
    {
        work(USUAL_WORK);
        was_destroyed = true;
    }
};

static void *sleep_until_cancelled(void *)
{
    witness witness;
    for (;;)
        sleep(100);
}

SCENARIO(cancellation_runs_destructors)
{
    pthread_t thread = spawn(sleep_until_cancelled, nullptr);
    usleep(20000);
    CHECK(pthread_cancel(thread) == 0 && join(thread) == PTHREAD_CANCELED && was_destroyed);
}

struct alignas(128) wide {
    char bytes[128];
};

SCENARIO(allocations)
{
    for (long left = strtol(arguments[0], nullptr, 10); left > 0; left--) {
        int *volatile number = new int;
        wide *volatile pair = new wide[2];
        CHECK(reinterpret_cast<uintptr_t>(pair) % alignof(wide) == 0);
        delete number;
        delete[] pair;
    }
}

SCENARIO(awaits_a_future)
{
    std::promise<void> promise;
    double start = wall();
    promise.get_future().wait_for(std::chrono::milliseconds(100));
    printf("{\"waited\": %f}\n", wall() - start);
}

SCENARIOS_MAIN

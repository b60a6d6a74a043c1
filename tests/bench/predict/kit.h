/* What the benchmark's programs are made of. A program defines scenario(). Its arguments are
 * FUNCTION=PERCENT, as for `predict --faster`, and make those steps do that much less. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

void scenario(void);

/* Defines a function with a frame of its own that computes for about this long. */
#define STEP(name, microseconds) STEP_DOING(name, compute(shortened(#name, varied(microseconds))))

/* The same with exponentially distributed times, which queue far more. */
#define ERRATIC_STEP(name, microseconds)                                                           \
    STEP_DOING(name, compute(shortened(#name, exponential(microseconds))))

/* One that sleeps, as if for a device. */
#define SLEEPING_STEP(name, microseconds)                                                          \
    STEP_DOING(name, nap(shortened(#name, varied(microseconds))))

#define STEP_DOING(name, statement)                                                                \
    static __attribute__((noinline)) void name(void)                                               \
    {                                                                                              \
        statement;                                                                                 \
        __asm__ volatile("");                                                                      \
    }

/* Uses CPU time. Inlined, so that it is the caller's own. It counts and reads no clock, or it would
 * take up an experiment's pauses. A multiplication that needs the last takes about a nanosecond. */
#define compute(microseconds)                                                                      \
    for (unsigned long left = (unsigned long)(1000 * (microseconds)), value = 3; left > 0;         \
         left--, value *= value)                                                                   \
    __asm__ volatile("" : "+r"(value))

void nap(double microseconds);

/* What the arguments leave of an amount of a function's work. */
double shortened(const char *function, double amount);

double varied(double mean); /* within a quarter either way */
double exponential(double mean);

/* Ends the program unless a call succeeded. */
void require(bool succeeded);

/* Moves the caller to the next allowed CPU. A scheduler may otherwise leave two threads on one CPU
 * for a whole run, and the same program then has two speeds. */
void take_next_cpu(void);

/* Takes one from a count that threads share. False if none was left. */
bool take_one(_Atomic int *left);

enum {
    MAX_THREADS = 16
};

struct team {
    pthread_t threads[MAX_THREADS];
    int count;
};

/* Each thread gets its number, from 0, as an intptr_t. */
void team_start(struct team *team, int count, void *(*body)(void *));
void team_join(struct team *team);
void team_run(int count, void *(*body)(void *));

/* A bounded queue of items that need no content. */
struct queue {
    int capacity, length;
    bool closed;
    pthread_mutex_t mutex;
    pthread_cond_t has_room, has_item;
};

#define QUEUE_OF(capacity)                                                                         \
    {                                                                                              \
        capacity, 0, false, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,                   \
            PTHREAD_COND_INITIALIZER                                                               \
    }

void queue_push(struct queue *queue);
bool queue_pop(struct queue *queue); /* false once it is closed and empty */
void queue_close(struct queue *queue);

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define EXPORT __attribute__((visibility("default")))

/* On the declarations of variables in fast paths, which are then reached in one instruction. */
#define INTERNAL extern __attribute__((visibility("hidden")))

/* For a large static variable. The linker puts these last, so that the small ones share a page. */
#define LARGE __attribute__((section(".bss.zz_large")))

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* The dump's fields are plain integers, so the agent uses the compiler's atomics, not _Atomic. */
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define ADD(place, amount) __atomic_fetch_add(&(place), amount, __ATOMIC_RELAXED)
#define CAS(place, expected, value)                                                                \
    __atomic_compare_exchange_n(&(place), expected, value, false, __ATOMIC_ACQ_REL,                \
                                __ATOMIC_ACQUIRE)

/* Orders this thread's accesses as its own signal handlers see them. */
#define SIGNAL_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST)

#define MICROSECOND 1000ULL
#define MILLISECOND 1000000ULL
#define SECOND 1000000000ULL

static inline uint64_t min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t round_down(uint64_t value, uint64_t power_of_two)
{
    return value & ~(power_of_two - 1);
}

static inline uint64_t round_up(uint64_t value, uint64_t power_of_two)
{
    return round_down(value + power_of_two - 1, power_of_two);
}

/* An index into a table of 2^bits entries. */
static inline size_t hash_index(uint64_t key, unsigned bits)
{
    return key * 0x9e3779b97f4a7c15 >> (64 - bits);
}

/* A lock that is only ever tried, or waited for briefly. */
struct spinlock {
    bool is_held;
};

static inline bool spinlock_try(struct spinlock *lock)
{
    return !LOAD(lock->is_held) && !__atomic_exchange_n(&lock->is_held, true, __ATOMIC_ACQUIRE);
}

static inline void spinlock_release(struct spinlock *lock)
{
    STORE(lock->is_held, false);
}

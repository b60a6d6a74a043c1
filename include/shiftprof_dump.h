/* The layout of a dump, version 1: docs/dump-format.md explains it. All numbers are
 * little-endian, and times are nanoseconds of CLOCK_MONOTONIC unless named otherwise. */
#pragma once

#include "shiftprof_histogram.h"
#include "shiftprof_states.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

#define DUMP_MAGIC "SHIFTPRF"
#define DUMP_SUFFIX ".shift"
#define WATCH_SUFFIX ".watch" /* the watcher's file for a run, which has a dump's framing */

enum {
    DUMP_VERSION = 1,
    DUMP_WORD = 8,
    DUMP_CHECK_SPAN = 2048, /* a checksum covers whole records, at least this many bytes */
    DUMP_MAX_FRAMES = 256,
    DUMP_BUFFER_EVENTS = 160,
    DUMP_OVERFLOW_STATES = 9,
    DUMP_EVENT_GRAIN_NS = 10000000,
    DUMP_TICK_PHASES = 16,
};

/* The offset of a record, in words. 0 is none. */
typedef uint32_t dump_ref;

enum dump_status {
    DUMP_RUNNING = 1, /* or killed */
    DUMP_EXITED,
    DUMP_EXECUTED,
    DUMP_SANDBOXED, /* recording stopped ahead of a seccomp filter */
};

enum dump_flag {
    DUMP_FORKED = 1 << 0,
    DUMP_TOTALS_ONLY = 1 << 1,
    DUMP_DISK_FULL = 1 << 2,
    DUMP_RUN_FULL = 1 << 3,
    DUMP_TABLES_FULL = 1 << 4,
    DUMP_NO_UNWINDER = 1 << 5,
    DUMP_NO_TIMER = 1 << 6,
    DUMP_OWN_ALLOCATOR = 1 << 7, /* the program's malloc does not pass through the agent */
    DUMP_SIGPROF_TAKEN = 1 << 8,
    DUMP_NOT_LOCKED = 1 << 9,     /* its file system drops the flock that says that it is alive */
    DUMP_NO_SCHEDSTAT = 1 << 10,  /* so time in the run queue may be missing */
    DUMP_NO_TASK_CLOCK = 1 << 11, /* so some threads were sampled only at the kernel's tick */
    DUMP_SAMPLES_BYTES = 1 << 12, /* the allocator's sites have `bytes` */
};

/* Ops and work carry no times, so they are kept apart by where the run's region stood. */
enum dump_phase {
    DUMP_BEFORE_REGION,
    DUMP_IN_REGION,
    DUMP_AFTER_REGION,
    DUMP_PHASES
};

struct dump_header {
    char magic[8];
    uint32_t version;
    uint32_t header_size;
    uint64_t run_id;
    uint32_t pid, parent_pid;
    uint64_t start_ns, start_unix_ns;
    uint32_t wrapped_states, hz;
    uint32_t milli_cpus;
    uint32_t flags;
    uint32_t status;
    dump_ref top; /* where the records end */
    uint64_t end_ns;
    uint64_t cpu_ns, children_cpu_ns; /* the whole process's, known at its end */
    uint64_t region_begin_ns, region_end_ns;
    uint64_t overwritten_until_ns; /* events that ended by then may be gone */
    uint64_t events_dropped;
    uint32_t threads_dropped;
    dump_ref executed;    /* DUMP_TEXT: the program that replaced this one */
    uint32_t check_count; /* `struct dump_check`s from a word past `top`, or 0 for none */
    uint32_t checks_hash;
    uint32_t pid_namespace; /* with DUMP_NOT_LOCKED: the inode of /proc/self/ns/pid, or 0 */
    /* As of its end, or of about the last second that it ran. All 0 if unknown. */
    uint32_t peak_rss_kib;
    uint64_t minor_faults, major_faults, voluntary_switches, involuntary_switches;
    uint32_t reserved;
    uint32_t header_hash; /* of all that precedes it; valid with the checks */
};

/* Covers the bytes from the previous check's end, or the header's, to `end`. */
struct dump_check {
    dump_ref end;
    uint32_t hash;
};

/* Every record opens with a head: its tag in the low byte, and its size in words above. */
enum dump_tag {
    DUMP_UNFINISHED = 1, /* being written, or left over: skip it */
    DUMP_TEXT,
    DUMP_FACTS,
    DUMP_MODULE,
    DUMP_FRAME,
    DUMP_THREAD,
    DUMP_OBJECT,
    DUMP_HELD,
    DUMP_SAMPLES,
    DUMP_CALLS,
    DUMP_OP,
    DUMP_OP_DETAIL,
    DUMP_BUFFER,
    DUMP_SEGMENT,
    DUMP_BLOCKED, /* these two are in the watcher's file only */
    DUMP_BLOCKED_SAMPLES,
    DUMP_WAKES,
};

static inline uint32_t dump_head(enum dump_tag tag, size_t size)
{
    return (uint32_t)tag | (uint32_t)((size + DUMP_WORD - 1) / DUMP_WORD) << 8;
}

static inline enum dump_tag dump_head_tag(uint32_t head)
{
    return (enum dump_tag)(head & 0xff);
}

static inline uint32_t dump_head_words(uint32_t head)
{
    return head >> 8;
}

/* DUMP_TEXT: one string. DUMP_FACTS: "key=value" strings. Each ends with a zero byte. */
struct dump_text {
    uint32_t head;
    char text[];
};

struct dump_module {
    uint32_t head;
    uint32_t id; /* from 1; a different library at the same address gets a new one */
    uint64_t bias, start, end;
    uint64_t met_ns;
    char text[]; /* path, build id and key in the run's binaries; each ends with a zero byte */
};

/* A place: a module's id and an address in its ELF file, or module 0 and an absolute address. */
enum {
    DUMP_PLACE_MODULE_SHIFT = 48,
    DUMP_MAX_MODULES = 1 << 15,
};
#define DUMP_PLACE_ADDRESS ((1ULL << DUMP_PLACE_MODULE_SHIFT) - 1)
#define DUMP_PLACE_IN_CALL (1ULL << 63) /* a return address less one, not an interrupted one */
#define DUMP_PLACE_UNKNOWN 0ULL         /* missing callers; of an object, one of too many */

static inline uint64_t dump_place(unsigned module, uint64_t address)
{
    return (uint64_t)module << DUMP_PLACE_MODULE_SHIFT | (address & DUMP_PLACE_ADDRESS);
}

static inline unsigned dump_place_module(uint64_t place)
{
    return (unsigned)(place >> DUMP_PLACE_MODULE_SHIFT) % DUMP_MAX_MODULES;
}

/* A call path is its innermost frame. Callers precede their callees in the file. */
struct dump_frame {
    uint32_t head;
    dump_ref caller;
    uint64_t place;
};

/* A lock, or the variable that a wait was on. */
struct dump_object {
    uint32_t head;
    uint32_t shared_id; /* in shared memory: the same in every process. Otherwise 0 */
    uint64_t place;
    uint32_t capacity; /* of a semaphore that threads take and give back: its greatest count */
    uint32_t unused;
};

/* How a thread has a lock. Locks are aligned, so these fit in the lowest bits of an address. */
enum hold {
    HOLD_EXCLUSIVE,
    HOLD_SHARED,
    HOLD_AWAITED, /* not yet: it is in a call that takes the lock, and is not being timed */
    HOLD_BITS = 3,
};

struct dump_held {
    uint32_t head;
    dump_ref outer, lock;
    uint32_t hold;
};

/* One thread, or under churn several successive ones with the same start routine. */
struct dump_thread {
    uint32_t head;
    uint32_t tid, count;
    uint32_t ended;
    char name[16];
    uint64_t first_start_ns, start_ns; /* of the first thread, and of the latest */
    uint64_t seen_ns;                  /* the latest sign of life, or its end */
    uint64_t earlier_lifetime_ns;
    uint64_t cpu_ns, runqueue_ns; /* the kernel's figures */
    uint64_t agent_ns;            /* samples that interrupted the agent's own bookkeeping */
    uint64_t allocations, frees, allocated_bytes;
    uint64_t slow_allocator_ns; /* time in calls slow enough to have blocked: an estimate */
    uint64_t work[DUMP_PHASES];
    uint64_t waiting_since_ns; /* or 0 */
    dump_ref waiting_site;
    uint32_t waiting_state;
    /* Time that found no room for a site. That of a later state is left to be deduced. */
    uint64_t overflow_ns[DUMP_OVERFLOW_STATES];
    /* In an image's first thread: the process's CPU clock, which carries over an exec, as the agent
     * was entered and as it began to record. */
    uint64_t cpu_at_entry_ns, cpu_at_start_ns;
    /* For the watcher, two addresses in the live thread: of a word that is nonzero during a wrapped
     * call, and of its `struct held_locks`. */
    uint64_t in_call_address, held_address;
    /* Its time at libgomp's barriers and between parallel regions, which is not timed by call. */
    uint64_t barrier_ns, at_barrier_since_ns;
    uint32_t wake_ups[DUMP_TICK_PHASES]; /* from long waits, by how far past the kernel's tick */
    uint64_t turns;                      /* on a CPU: one follows each sleep and each preemption */
};

enum {
    MAX_HELD_LOCKS = 6
};

/* The addresses of the locks that a thread holds, oldest first, each with its enum hold. */
struct held_locks {
    uint32_t count;
    uint64_t locks[MAX_HELD_LOCKS];
};

struct dump_site_key {
    dump_ref thread, stack, held;
    dump_ref labels, op; /* DUMP_TEXT */
    uint16_t state;
    uint16_t on_channel;
};

/* CPU samples outside timed calls. */
struct dump_samples {
    uint32_t head;
    struct dump_site_key key;
    uint32_t count;
    uint64_t ns;
    uint64_t undivided_ns; /* of the samples with no timed call since the one before */
};

struct dump_calls_key {
    struct dump_site_key site;
    dump_ref call, file; /* DUMP_TEXT */
    dump_ref object;
    dump_ref peer_stack, peer_thread; /* the holder or waker */
};

/* What stands for the name of a file that has none. */
#define FILE_SOCKET "[socket]"
#define FILE_PIPE "[pipe]" /* followed by its inode, if there is room to tell pipes apart */

/* For `on_channel`: whether I/O on a file of this mode waits for a peer, and not for a disk. */
static inline bool descriptor_is_channel(mode_t mode)
{
    return !S_ISREG(mode) && !S_ISDIR(mode) && !S_ISBLK(mode);
}

/* Wrapped calls. The allocator's have a count, in proportion to the truth, but no time. */
struct dump_calls {
    uint32_t head;
    struct dump_calls_key key;
    uint64_t ns, count;
    uint64_t walked; /* calls whose own stack was taken; the rest are put with their like */
    uint64_t cpu_ns;
    uint64_t bytes, byte_samples; /* allocated, also in proportion; and the samples behind that */
};

/* Posts to a semaphore in shared memory that had waiters, which may be of other processes. */
struct dump_wakes {
    uint32_t head;
    struct dump_wakes_key {
        dump_ref thread, stack, object;
    } key;
    uint64_t count;
};

struct dump_op_key {
    dump_ref name, labels;
    uint32_t phase;
};

struct dump_op {
    uint32_t head;
    struct dump_op_key key;
    uint64_t count, ns, longest_ns;
    uint64_t lowest_detailed_band;
    uint64_t histogram[HISTOGRAM_BUCKETS];
};

struct dump_op_detail_key {
    dump_ref op, site;
    uint32_t band;
};

struct dump_op_detail {
    uint32_t head;
    struct dump_op_detail_key key;
    uint64_t ns;
};

/* An allocation site's has no time, and counts the allocations that a sample stood for. */
struct dump_event {
    dump_ref site;
    uint32_t count;
    uint64_t start_ns, ns;
};

/* A thread's events that are not in the ring yet, unless a block has this `serial`. */
struct dump_buffer {
    uint32_t head;
    uint32_t count;
    uint64_t serial;
    struct dump_event events[DUMP_BUFFER_EVENTS];
};

/* A piece of the ring: whole blocks, each padded to a word. */
struct dump_segment {
    uint32_t head;
    uint32_t used;
    dump_ref newer;
    uint32_t unused;
    uint64_t last_ns;
    unsigned char blocks[];
};

/* LZ4 of one buffer's events, regrouped as all their first bytes, all their second bytes... */
struct dump_block {
    uint32_t hash; /* of the rest of the block */
    uint16_t compressed_size, event_count;
    uint64_t serial;
    uint64_t first_ns, last_ns;
    char compressed[];
};

/* Where the watcher found a thread blocked, outside any timed call. The places of its objects are
 * addresses in the process. */
struct dump_blocked {
    uint32_t head;
    uint32_t pid;
    uint64_t image_start_ns; /* with `pid`, this names a dump */
    dump_ref thread;         /* in that dump; the other references are to this file */
    dump_ref stack, held, object;
    dump_ref call, file, reason; /* DUMP_TEXT. The call is missing for the agent's own waits */
    uint16_t state;
    uint16_t on_channel;
};

/* Samples of one such site, close together in time. */
struct dump_blocked_samples {
    uint32_t head;
    dump_ref site;
    uint64_t start_ns, ns;
    uint32_t count;
    uint32_t waits; /* how many different waits they fell in */
};

/* A record gains fields only at its end, so the last field of version 1 stays where it is. */
#define DUMP_RELEASED(type, field, offset)                                                         \
    _Static_assert(offsetof(struct type, field) == (offset), "the layout is released")
DUMP_RELEASED(dump_header, header_hash, 188);
DUMP_RELEASED(dump_frame, place, 8);
DUMP_RELEASED(dump_object, place, 8);
DUMP_RELEASED(dump_held, hold, 12);
DUMP_RELEASED(dump_thread, overflow_ns, 160);
DUMP_RELEASED(dump_samples, ns, 32);
DUMP_RELEASED(dump_calls, cpu_ns, 72);
DUMP_RELEASED(dump_op, histogram, 48);
DUMP_RELEASED(dump_op_detail, ns, 16);
DUMP_RELEASED(dump_buffer, events, 16);

#!/usr/bin/env bats
# The agent's account agrees with what programs measure of themselves.
# shellcheck disable=SC2016 # jq's variables
load common

@test "CPU time is found in user and kernel mode, at any rate" {
    for hz in 250 1000 100; do
        scenario SHIFTPROF_HZ=$hz accounts cpu
        report '(.ledger.cpu | near(0.6; 0.03))
            and (under("cpu"; "in_user_mode") | total(.seconds) | near(0.3; 0.06))
            and (under("cpu"; "in_kernel_mode") | total(.seconds) | near(0.3; 0.06))
            and every(under("cpu"; "in_user_mode")[]; .stack[0] == "_start")'
    done
}

@test "threads shorter than a tick are counted, and their ledgers add up" {
    scenario accounts short_threads
    report '([.threads[] | select(.tid != .pid)] | total(.ledger.cpu) >= 0.3)
        and ([.sites[] | select(.state == "cpu")] | total(.seconds) >= 0.15)
        and every(.threads[]; .lifetime_s as $life | [.ledger[]] | add | near($life; 1e-6))'
}

@test "without the sampler, CPU time is shown as unsampled" {
    scenario SHIFTPROF_HZ=0 accounts cpu
    report 'under("cpu"; "[unsampled]") | total(.seconds) | near(0.6; 0.03)'
}

@test "every kind of wait is timed, in its state" {
    scenario accounts waits
    report '. as $report | ($own | add) as $true
        | {lock: ["take_mutex", "take_rwlock", "take_spinlock", "take_c11_mutex"],
           wait: ["await_condition", "await_token", "await_futex", "await_barrier"],
           io: ["await_message"], idle: ["await_readable"]}
        | every(to_entries[] | .key as $state | .value[] | [$state, .];
            . as [$state, $name] | $report | under($state; $name) | total(.seconds)
            | . <= $true[$name] + 1e-5 and . >= $true[$name] / 2)'
}

@test "a wait names its lock and holder, or its object and waker" {
    scenario accounts waits
    report '(under("lock"; "take_mutex")[0] | .lock == "table_mutex" and .holder == "release_table")
        and (under("lock"; "take_rwlock")[0] | .lock == "index_rwlock" and .holder == "waits")
        and (under("wait"; "await_condition")[0] | .object == "queue_ready" and .waker == "enqueue")
        and (under("io"; "await_message")[0].file == "[socket]")
        and any(.threads[]; .name == "waiter")'
}

@test "a thread that barges in does not take the blame" {
    scenario accounts barging
    report '[under("lock"; "queue_up")[] | .holder] == ["release_table"]'
}

@test "a convoy is blamed on the holder that it queued behind" {
    scenario accounts convoy
    report '[under("lock"; "queue_up")[] | .holder] | unique == ["release_table"]'
}

@test "a tick inside a lock call leaves no lock held" {
    scenario accounts ticks_inside_lock_calls
    report 'every(.limit.resources[] | select(.kind == "lock");
        .name == "table_mutex" and every(.used_by[]; .function != "work"))'
}

@test "a lock on the heap is named after the code that uses it" {
    scenario accounts lock_on_the_heap
    report 'under("lock"; "use_cache")[0].lock == "lock in use_cache"'
}

@test "each group of wrappers can be turned off" {
    scenario SHIFTPROF_WRAP=all,-mutex,-io accounts waits
    report '.ledger.lock == 0 and .ledger.io == 0 and .ledger.wait > 0 and .ledger.other > 0.05'
    scenario SHIFTPROF_WRAP=none accounts allocations 1000
    report '.allocations == null and .ledger.wait == 0 and .ledger.allocator == 0'
}

@test "O_DSYNC writes are syncs even when other I/O is left out" {
    scenario SHIFTPROF_WRAP=all,-io accounts files
    report '.ledger.io == 0 and (under("fsync"; "write") | total(.calls) == 3)'
}

@test "syncs are counted exactly, with their files, and O_DSYNC writes are among them" {
    scenario accounts files
    report '[.sites[] | select(.state == "fsync") | [.call, .file, .calls]] | sort ==
        [["fdatasync", "journal", 7], ["fsync", "renamed", 1], ["fsync", "reopened", 1],
         ["fsync", "stream", 1], ["write", "log", 3]]'
    report '(under("io"; "pwrite") | total(.calls) == 7) and under("io"; "read")[0].file == "journal"
        and under("io"; "unlink")[0].file == "log"'
}

# The fastest allocator needs this many turns to be sure of a sample.
TURNS=6000000

# exact_allocations CALLS BYTES [SETTING=VALUE]... PROGRAM: for each turn of the program's loop.
exact_allocations() {
    local base
    scenario "${@:3}" allocations 1
    base=$(shiftprof report --json run | jq -c '{allocations, allocated_bytes}')
    scenario "${@:3}" allocations $((TURNS + 1))
    report ".allocations - \$base.allocations == $1 * $TURNS
        and .allocated_bytes - \$base.allocated_bytes == $2 * $TURNS
        and .ledger.allocator > 0" --argjson base "$base"
}

@test "allocations are counted exactly, and placed" {
    exact_allocations 4 2464 accounts
    report 'under("allocator"; "build_nodes") | total(.calls) / $turns | near(2; 0.002)' \
        --argjson turns "$TURNS"
    needs_cpp
    exact_allocations 2 260 cpp
}

other_allocator() {
    local path
    needs_cpp
    path=$(library "$1") || skip "$1 is not installed"
    exact_allocations 4 2464 LD_PRELOAD="$AGENT $path" accounts
    exact_allocations 2 260 LD_PRELOAD="$AGENT $path" cpp
    scenario LD_PRELOAD="$path $AGENT" accounts allocations 100000
    report 'warns("own_allocator")'
}

@test "jemalloc is measured behind the agent, and reported in front of it" {
    other_allocator libjemalloc.so.2
}

@test "tcmalloc is measured behind the agent, and reported in front of it" {
    other_allocator libtcmalloc_minimal.so.4
}

@test "whatever calls are made, as many are read back" {
    for seed in 1 2 3 4 5 6 7 8; do
        scenario accounts seeded_calls "$seed"
        # A path is cut short if it is new while another thread is descheduled in libunwind.
        report '([.sites[] | select(.stack[0] == "[truncated]")] | total(.calls)) as $pathless
            | (under("io"; "write") | total(.calls)) == ($own | total(.first + .second))
            and (under("fsync"; "fsync") | total(.calls)) == ($own | total(.syncs))
            and (under("io"; "first_path") | total(.calls) | near($own | total(.first); $pathless))'
    done
}

@test "libstdc++'s futex waits are timed" {
    needs_cpp
    scenario cpp awaits_a_future
    report 'under("wait"; "futex") | total(.seconds) | . >= 0.05 and . <= $own[0].waited'
}

@test "threads that bypass pthread_create are adopted, or shown as unsampled" {
    unharmed threads c11_thread
    unharmed threads thread_of_libc
    scenario threads thread_of_libc_that_calls_nothing
    report '.ledger.cpu >= 0.11'
}

@test "stacks are whole through signal frames and realigned frames" {
    for name in through_a_signal_frame through_a_realigned_frame; do
        unharmed code "$name"
        report 'every(under("cpu"; "work")[]; .stack[0] == "_start" and any(.stack[]; . == $name))' \
            --arg name "$name"
    done
}

@test "a libunwind that fails the self-test is not used, and the report says so" {
    cc -shared -fPIC -o "libunwind-$(uname -m).so.8" "$ROOT/tests/agent/libraries/wrong_unwinder.c"
    cc -O2 -fno-omit-frame-pointer -D_GNU_SOURCE -o framed "$ROOT/tests/agent/programs/code.c"
    preloaded run LD_LIBRARY_PATH="$PWD" ./framed through_a_realigned_frame
    report 'warns("no_unwinder") and (under("cpu"; "through_a_realigned_frame") | total(.seconds) >= 0.06)'
}

@test "a pointer to the stack is not taken for generated code" {
    unharmed code returns_into_its_stack
    report '(under("cpu"; "[jit]") | length == 0) and (under("cpu"; "[truncated]") | length > 0)'
}

@test "a stack that is too deep says so" {
    unharmed code deep_recursion
    report 'every(under("cpu"; "work")[]; .stack[0] == "[truncated]") and warns("truncated")'
}

@test "a deep stack keeps both of its ends" {
    unharmed code deep_recursion 1000
    report 'every(under("cpu"; "work")[]; .stack | .[0] == "_start" and index("deep_recursion") < index("[truncated]"))'
}

@test "assembly that keeps its caller's stack pointer in its frame is unwound" {
    [ "$(uname -m)" = x86_64 ] || skip 'the assembly is for x86-64'
    unharmed code through_a_stored_stack_pointer
    report 'every(under("cpu"; "work")[]; .stack[0] == "_start")'
}

@test "a handler on a large alternate stack is sampled, whichever is set first" {
    for first in stack handler; do
        unharmed accounts on_a_large_signal_stack $first
    done
}

@test "one long system call is under its caller" {
    scenario accounts long_system_calls
    report 'under("cpu"; "populate") | total(.seconds) > 0.8 * $own[0].cpu'
}

@test "an address reused after dlclose is named for the library of the time" {
    scenario code address_is_reused "$HOSTS"
    report '(under("cpu"; "first_plugin") | total(.seconds) | near(0.12; 0.05))
        and (under("cpu"; "second_plugin") | total(.seconds) | near(0.12; 0.05))'
}

@test "generated code takes its names from the perf map" {
    scenario code generated_code
    shiftprof seal run
    rm "$(cat own)"
    report 'under("cpu"; "compiled_just_in_time") | total(.seconds) >= 0.06'
}

@test "a program linked by lld is named" {
    needs ld.lld
    cc -O2 -fuse-ld=lld -D_GNU_SOURCE -o by_lld "$ROOT/tests/agent/programs/accounts.c"
    preloaded run ./by_lld cpu
    report 'under("cpu"; "in_user_mode") | total(.seconds) | near(0.3; 0.06)'
}

@test "ops are counted by label, and the slow ones keep their detail" {
    "$HOSTS/requests" tail
    scenario requests tail
    report '.work == 600 and ([.ops[] | select(.name == "request")] | total(.count) >= 300)
        and any(.ops[]; .name == "request" and .max_s >= 0.15 and .tail[0].function == "stall")'
    OPTION=--where=shard=cold report '[.ops[] | select(.name == "request") | .count] == [100]'
}

@test "an op may end on another thread" {
    scenario requests ends_elsewhere
    report '.ops[0] | .name == "handed over" and .count == 1 and .max_s >= 0.02'
}

@test "a region leaves out what comes before and after it" {
    scenario requests region
    report '.work == 5 and .ops[0].count == 1 and .elapsed_s <= $own[0].elapsed and .elapsed_s >= 0.12
        and (under("idle"; "outside_region") == [])
        and (under("cpu"; "outside_region") | total(.seconds) < 0.02)'
}

@test "a library whose program headers were moved, as BOLT moves them, is walked" {
    needs python3
    cat >library.c <<'END'
#include <time.h>
const char room[2048] __attribute__((aligned(8))) = "room for the headers";
__attribute__((noinline)) static long inner(void) { long n = 0; while (clock() < 200000) n++; return n; }
long outer(void) { return inner() + 1; }
END
    cc -O2 -shared -fPIC -o libmoved.so library.c
    python3 - <<'END'
import struct
elf = bytearray(open("libmoved.so", "rb").read())
(old,), (count,), new = struct.unpack_from("Q", elf, 32), struct.unpack_from("H", elf, 56), elf.index(b"room for")
assert new > 4096
elf[new:new + 56 * count] = elf[old:old + 56 * count]
struct.pack_into("Q", elf, 32, new)
open("libmoved.so", "wb").write(elf)
END
    cc -O2 -o app -x c - -L. -lmoved -Wl,-rpath,"$PWD" <<<'long outer(void); int main(void) { return !outer(); }'
    preloaded run ./app
    report 'every(under("cpu"; "inner")[]; .stack[0] == "_start")'
}

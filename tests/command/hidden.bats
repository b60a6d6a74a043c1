#!/usr/bin/env bats
# Time that passes no wrapper, locks that libc did not build, and waits between processes.
# shellcheck disable=SC2016 # jq's variables
load ../agent/common

watched() {
    rm -rf run
    shiftprof record -o run -- "$@" >own
}

# waits STATE FUNCTION [CONDITION]: a good part of a wait of 0.3 s or more is there.
waits() {
    report "under(\"$1\"; \"$2\") | map(select(${3:-true})) | total(.seconds) > 0.1"
}

needs_watcher() {
    if [ ! -r /proc/self/syscall ] || grep -qs '[23]' /proc/sys/kernel/yama/ptrace_scope; then
        skip 'this kernel lets no process watch another'
    fi
}

@test "blocked time that no wrapper saw has a state, a whole path and a reason, in any descendant" {
    needs_watcher
    watched sh -c '"$0" unwrapped; true' "$HOSTS/hidden"
    local whole='.sampled and .calls == null and .stack[0] == "_start" and any(.stack[]; . == "unwrapped")'
    waits io read_lines "$whole and .file == \"[pipe]\" and .waker == \"write_lines_slowly\""
    waits lock print_line "$whole and .lock != null"
    waits idle sleep_past_wrappers "$whole and (.reason | test(\"nanosleep\"))"
    report '.ledger.other < 0.1 and (warns("unwatched") | not)
        and every(.threads[]; .lifetime_s as $life | [.ledger[]] | add | near($life; 1e-6))'
    OPTION=--range=0s.. waits lock print_line
}

@test "a major fault names its file" {
    needs_watcher
    watched "$HOSTS/hidden" cold_file
    jq -e '.faults > 4000' own || skip 'this file system is in memory'
    report 'under("io"; "cold_file") | any(.call == "page fault" and .file == "table")'
}

@test "with no watcher that time is other, and a bare preload is pointed to record" {
    SHIFTPROF_WATCH_HZ=0 watched "$HOSTS/hidden" unwrapped
    report '.ledger.other > 0.6 and all(.sites[]; .reason == null)'
    scenario hidden unwrapped
    report 'any(.warnings[]; .code == "unexplained" and (.message | contains("shiftprof record")))'
}

@test "a process that may not be watched is recorded all the same, and the cause is given" {
    needs_watcher
    local unprivileged=()
    ((EUID != 0)) || unprivileged=(setpriv --bounding-set=-all --inh-caps=-all)
    timeout -s KILL 120 "${unprivileged[@]}" "$SHIFTPROF" record -o run -- "$HOSTS/hidden" not_dumpable
    report '.complete and any(.warnings[]; .code == "unwatched" and (.message | contains("not dumpable")))'
}

@test "if the watcher dies, the program and the recording go on" {
    needs_watcher
    # Only this run's watcher has its file open.
    watched sh -c 'until ls run/*.watch 2>/dev/null; do "$0" unwrapped; done
        kill -KILL "$(find /proc/[0-9]*/fd -lname "$PWD/run/*.watch" 2>/dev/null | cut -d/ -f3)"
        "$0" unwrapped' "$HOSTS/hidden"
    report '.complete and warns("unwatched") and .ledger.other > 0.6'
}

@test "a damaged watch file is named, and the dumps are still read" {
    needs_watcher
    watched "$HOSTS/hidden" unwrapped
    truncate -s 300 run/*.watch
    report 'warns("damaged") and .ledger.idle > 0.6'
}

@test "a lock and a semaphore in shared memory have their holder and waker in another process" {
    scenario hidden between_processes
    report 'under("wait"; "await_shared") | any(.waker == "hold_shared")'
    report 'any(.limit.resources[]; .kind == "lock" and .waited_s > 0.1 and .used_by[0].function == "usleep in hold_shared")'
}

@test "a pipeline's stages wait for the one that works" {
    needs_watcher
    cp "$HOSTS/hidden" first
    cp "$HOSTS/hidden" middle
    watched sh -c './first producer | ./middle slow_filter | cat >/dev/null'
    report '.limit.kind == "thread" and .limit.name == "middle"
        and any(.limit.chain[]; .object == "[pipe]" and .waker == "middle")'
}

openmp_locks_are_locks() {
    for function in in_critical in_named_critical in_lock; do
        waits lock $function
    done
    report '[under("wait"; "OpenMP barrier")[], under("wait"; "at_barrier")[]] | total(.seconds) > 0.1'
    report '(under("cpu"; "work") | total(.seconds) > 0.15) and (under("cpu"; "run") | total(.seconds) < 0.35)
        and (under("idle"; "keep_if_first") | total(.calls) == 4)'
}

@test "libgomp's locks and barriers are waits, spinning or asleep, with a bare preload" {
    gcc -O2 -g -fopenmp -D_GNU_SOURCE -o lazy "$BATS_TEST_DIRNAME/openmp.c"
    gcc -O2 -g -fopenmp -D_GNU_SOURCE -fno-plt -Wl,-z,now,-z,relro -o bound "$BATS_TEST_DIRNAME/openmp.c"
    for launch in 'passive ./lazy' 'active ./bound'; do
        rm -rf run
        preloaded run OMP_WAIT_POLICY="${launch% *}" "${launch#* }"
        openmp_locks_are_locks
        report 'under("lock"; "in_lock") | any(.lock == "table_lock" and .holder == "in_lock")'
    done
}

@test "libomp's are too" {
    clang -O2 -g -fopenmp -D_GNU_SOURCE -o program "$BATS_TEST_DIRNAME/openmp.c" || skip 'libomp is not installed'
    preloaded run ./program
    openmp_locks_are_locks
}

@test "an OpenMP runtime that is loaded later is known by samples" {
    needs_watcher
    gcc -O2 -g -fopenmp -D_GNU_SOURCE -shared -fPIC -o plugin.so "$BATS_TEST_DIRNAME/openmp.c"
    watched python3 -c 'import ctypes; exit(ctypes.CDLL("./plugin.so").run())'
    openmp_locks_are_locks
}

@test "Rust's Mutex and RwLock are locks with a holder, and its Condvar is not" {
    needs rustc
    rustc -O -g -o program "$BATS_TEST_DIRNAME/locks.rs"
    preloaded run ./program
    waits lock locks::take_mutex '.holder == "locks::keep"'
    waits lock locks::read_table '.holder == "locks::keep"'
    waits wait locks::await_change
}

@test "Python's threads wait for the GIL, and one that sleeps does not hold it" {
    preloaded run python3 -c 'import threading, time
def count():
    while time.thread_time() < 0.3: sum(range(10000))
for _ in range(3): threading.Thread(target=count).start()
time.sleep(0.3)'
    report 'any(.limit.resources[]; .kind == "lock" and .name == "GIL" and .waited_s > 0.2
        and all(.used_by[]; .function | test("sleep") | not))'
}

#!/usr/bin/env bats
# The program behaves as it does without the agent, and is still profiled.
# shellcheck disable=SC2016 # jq's variables
load common

@test "all signals blocked: no tick is pending, taken or read" {
    unharmed signals all_blocked
}

@test "a pending tick does not end ppoll, pselect, epoll_pwait or sigtimedwait" {
    unharmed signals sleeps_with_open_mask
}

@test "sleeps never fail with EINTR" {
    scenario signals sleeps_are_not_interrupted
    report 'under("idle"; "sleeps_are_not_interrupted") | total(.calls) == 120'
}

@test "the program may set and reset SIGPROF's handler" {
    unharmed signals handlers_reset
}

@test "a handler reset without libc stops the sampler, and the report says so" {
    unharmed signals handler_reset_without_libc
    report 'any(.warnings[]; .message | test("took over SIGPROF"))'
}

@test "the program's own SIGPROF is delivered, waits while blocked, and kills by default" {
    unharmed signals own_profiler
    unharmed signals own_sigprof_waits_while_blocked
    unharmed signals own_sigprof_still_kills
    unharmed signals own_sigprof_keeps_to_its_stack
    unharmed signals mask_is_restored_by_a_handlers_return
}

@test "SIGPROF's disposition and mask are inherited, however a program is started" {
    unharmed signals disposition_outlives_exec
    unharmed signals disposition_reaches_children
}

@test "the program's own alternate stack may be small" {
    unharmed signals small_alternate_stack
    unharmed signals alternate_stack_too_small_for_a_signal
}

@test "a wait that is left by longjmp ends" {
    unharmed signals longjmp_out_of_a_wait
    report '(under("io"; "read") | total(.calls) == 1) and under("idle"; "work_further_down") != []'
}

@test "signal handlers may call wrapped functions" {
    unharmed signals wrapped_calls_in_a_handler
}

@test "a child gets a dump of its own, however it was forked" {
    for way in plain_fork fork_without_handlers raw_clone; do
        unharmed processes "$way"
        report '.complete and ([.threads[].pid] | unique | length == 2)
            and ([.threads[].on_cpu_s] | min < 0.06)'
    done
}

@test "a vfork child writes nothing of its parent's" {
    unharmed processes vfork_and_spawn
    report '.complete and (under("idle"; "sleep_in_borrowed_memory") == [])'
}

@test "the loader's lock is not needed, even in a child forked while it was held" {
    unharmed processes loader_lock_held_across_fork
}

@test "recording goes on after an exec that fails" {
    unharmed processes exec_fails
    report '.complete and (warns("damaged") | not)'
}

@test "no tick follows an exec, and the unrecorded program is named" {
    unharmed processes exec_without_the_agent
    report 'warns("unrecorded")'
}

@test "exit among busy threads, and quick_exit, leave a checked dump" {
    for way in exit_from_a_thread_among_busy_ones leaves_quickly; do
        unharmed processes "$way"
        report '.complete and (warns("damaged") or warns("unchecked") | not)'
    done
}

@test "no descriptor is held, even if the program starts with none" {
    unharmed processes start_with_descriptors_closed
}

@test "chdir, clearenv, chroot, setuid and a ban on descriptors do not stop the recording" {
    unharmed processes moves_away
    unharmed processes confines_itself
}

@test "both halves of daemon() are complete" {
    preloaded run "$HOSTS/processes" becomes_a_daemon | cat
    report '.complete and (under("cpu"; "work") | total(.seconds) >= 0.06)'
}

@test "limited address space is left to the program" {
    preloaded run sh -c 'ulimit -v 100000; exec "$0" uses_most_of_its_address_space' "$HOSTS/processes"
    report 'under("cpu"; "work") | total(.seconds) >= 0.06'
}

@test "recording stops before a seccomp filter can kill for it" {
    unharmed processes seccomp_strict
    unharmed processes seccomp_filter
    report '.complete == false and any(.warnings[]; .message | test("seccomp"))'
}

@test "a program may forbid itself the time stamp counter" {
    scenario processes forbids_the_time_stamp_counter
    report 'under("idle"; "usleep") | total(.calls) == 60 and total(.seconds) >= 60 * 200e-6'
}

@test "the smallest thread stack is enough" {
    unharmed threads smallest_stack
}

@test "a program with one thread keeps one" {
    unharmed threads stays_alone
}

@test "the agent adds no cancellation point" {
    unharmed threads no_new_cancellation_point
}

@test "locks keep their results, and condition variables their clock" {
    unharmed threads lock_results
    unharmed threads condition_keeps_its_clock
}

@test "errno is kept" {
    scenario threads errno_is_kept
    report 'under("fsync"; "errno_is_kept") | total(.calls) == 400'
}

@test "thread and process churn leaves no memory or timer behind" {
    scenario threads soak
    report '$own[0].grown_kib <= 512 and $own[0].timers <= 1
        and (.threads | total(.count) == 9000 + 90 + 1)'
}

@test "2,000 threads at once take under 64 KiB and few mappings each, and are all recorded" {
    bare=$("$HOSTS/threads" crowd)
    scenario threads crowd
    report '$own[0].kib_each < 64 and $own[0].mappings_each < $bare.mappings_each + 0.25
        and (.threads | length == 2001) and (under("wait"; "meet_twice") | total(.calls) == 4000)' \
        --argjson bare "$bare"
}

@test "threads leave the program room for timers of its own" {
    ulimit -i 1500
    scenario threads crowd
    report '$own[0].got_timer == 1 and any(.warnings[]; .message | test("ulimit -i"))'
}

@test "lying unwind data and rubbish frame pointers are survived" {
    unharmed code lying_unwind_data
}

@test "a coroutine's stack may be smaller than a signal frame" {
    unharmed code tiny_coroutine
}

@test "dlopen still honours RUNPATH" {
    unharmed code runpath_applies
}

@test "a library in a namespace of its own is walked and named" {
    cc -O2 -no-pie -D_GNU_SOURCE -o fixed "$ROOT/tests/agent/programs/code.c"
    cc -O2 -shared -fPIC -D_GNU_SOURCE -o plugin.so "$ROOT/tests/agent/libraries/plugin.c"
    preloaded run ./fixed loads_into_a_namespace ./plugin.so
    report 'under("cpu"; "first_plugin") | total(.seconds) >= 0.06 and every(.[]; .stack[0] == "_start")'
}

@test "libunwind and LZ4 are not visible to the program" {
    unharmed code unwinder_is_not_replaced
}

@test "a program finds no wrapper of a function that its libc lacks" {
    mapfile -t names < <(nm -D --defined-only "$AGENT" | awk '$2 == "T" && $3 !~ /^_Z|asan/ { sub(/@.*/, "", $3); print $3 }')
    scenario code finds_only_what_libc_has "${names[@]}"
    grep -qx 'malloc 1' own
    "$HOSTS/code" finds_only_what_libc_has "${names[@]}" | diff - own
}

@test "a C program may load C++ later" {
    needs_cpp
    unharmed code loads_cpp_later "$HOSTS"
}

@test "exceptions and cancellation pass through wrappers" {
    needs_cpp
    unharmed cpp new_throws_through_the_wrapper
    unharmed cpp cancellation_runs_destructors
}

@test "wrappers work before the agent's constructor, and older threads are adopted" {
    scenario LD_PRELOAD="$AGENT $HOSTS/libearly.so" accounts cpu
    report 'any(.threads[]; .name == "early" and .ledger.idle > 0)'
}

@test "a library's fork handler and destructor are part of the run" {
    scenario LD_PRELOAD="$AGENT $HOSTS/libearly.so" processes plain_fork
    report '.complete and (under("idle"; "run_late") | total(.calls) == 1)'
}

@test "gprof does not count the agent's ticks" {
    cc -pg -D_GNU_SOURCE -o with_gprof "$ROOT/tests/agent/programs/processes.c"
    preloaded run ./with_gprof only_compute
    report 'any(.warnings[]; .message | test("took over SIGPROF"))'
}

# build_sanitized COMPILER FLAG...: fails unless the program works without the agent.
build_sanitized() {
    "$@" -O1 -pthread -D_GNU_SOURCE -o sanitized "$ROOT/tests/agent/programs/threads.c" &&
        setarch -R ./sanitized share_a_counter
}

@test "programs built with AddressSanitizer or LeakSanitizer are recorded" {
    for build in 'gcc -fsanitize=address' 'gcc -fsanitize=address -static-libasan' 'gcc -fsanitize=leak'; do
        # shellcheck disable=SC2086 # a command and its options
        build_sanitized $build || skip "$build does not work here"
        rm -rf run
        preloaded run setarch -R ./sanitized share_a_counter
        report 'under("cpu"; "work") | total(.seconds) >= 0.06'
    done
}

@test "programs built with ThreadSanitizer or MemorySanitizer are left alone, and one line says so" {
    for build in 'gcc -fsanitize=thread' 'gcc -fsanitize=thread -static-libtsan' \
        'clang -fsanitize=thread' 'clang -fsanitize=memory'; do
        # shellcheck disable=SC2086 # a command and its options
        build_sanitized $build || skip "$build does not work here"
        run -0 timeout -s KILL 60 setarch -R env LD_PRELOAD="$AGENT" SHIFTPROF_OUT=run ./sanitized share_a_counter
        [[ $output =~ ^'shiftprof: not recording sanitized: it runs under '(Thread|Memory)Sanitizer$ ]]
    done
}

@test "a program under valgrind is left alone" {
    needs valgrind
    run -0 preloaded run valgrind -q --error-exitcode=9 --leak-check=full echo fine
    [ "$output" = fine ]
    report 'any(.warnings[]; .code == "unrecorded" and (.message | test("valgrind")))'
}

@test "a shell's children join its run" {
    preloaded run bash -c 'cd / && export X=1 && "$0" stays_alone | cat' "$HOSTS/threads"
    report '.runs == 1 and ([.threads[].process] | unique == ["bash", "cat", "threads"])'
}

#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck disable=SC2016 # the commands under test expand their own variables

load common

# Writes ./note, which logs its arguments and how it was launched.
write_note() {
    cat >note <<'END'
#!/bin/sh
case ${LD_PRELOAD:+agent}$SHIFTPROF_HZ in
    agent0) kind=ops ;;
    agent*) kind=profiled ;;
    *) kind=bare ;;
esac
echo "$* $kind" >>log
END
    chmod +x note
}

logged() {
    grep -c -x -- "$1" log
}

await_file() {
    timeout 60 sh -c 'until [ -s "$0" ]; do sleep 0.02; done' "$1"
}

is_gone() {
    [ ! -e "/proc/$(cat "$1")" ]
}

@test "both sides get the same launches, and lead equally often" {
    write_note
    shiftprof ab -o out --runs 4 --warmup 2 --json './note a' './note b' | holds .verdict
    [ "$(logged 'a bare') $(logged 'b bare')" = '5 5' ]
    [ "$(logged 'a profiled') $(logged 'b profiled')" = '5 5' ]
    holds '[.pairs[] | select(.a.started < .b.started)] | length == 2' <out/experiment.json
    [ "$(stat -c %a out)" = 700 ]
}

@test "each run is prepared and cleaned up, for its own side and without the agent" {
    write_note
    shiftprof ab -o out --runs 1 --warmup 0 --prepare './note pa' --prepare './note pb' \
        --cleanup './note c' './note a' './note b'
    cut -d ' ' -f 1 log | paste -s | grep -xE '((pa	a|pb	b)	c	?){4}'
    [ "$(logged 'c bare')" = 4 ]
}

@test "a simple command runs with no shell, and keeps its own preload" {
    shiftprof ab -o out --runs 1 'LD_PRELOAD=libm.so.6 cp -f /proc/self/environ "a env"' \
        'cp -f /proc/self/status b'
    [ "$(find out/a -name '*.shift' | wc -l)" = 1 ]
    tr '\0' '\n' <'a env' | grep -x LD_PRELOAD=libm.so.6
}

@test "both sides of a pair get the same input, unexpanded" {
    write_note
    printf 'one $HOME\r\n\nit'\''s; two\n' >inputs
    shiftprof ab -o out --runs 2 --warmup 0 --inputs inputs './note a {}' 'true && ./note "b {}"'
    [ "$(head -n 4 log | grep -cF ' one $HOME ')" = 4 ]
    [ "$(tail -n 4 log | grep -cF " it's; two ")" = 4 ]
}

@test "an input with no place of its own is the last argument" {
    write_note
    echo x >inputs
    shiftprof ab -o out --runs 1 --inputs inputs './note a' './note b'
    [ "$(logged 'b x bare')" = 1 ]
}

@test "a control runs A against A" {
    write_note
    shiftprof ab -o out --runs 3 --control './note a' './note b'
    [ "$(logged 'a bare') $(logged 'b bare')" = '9 3' ]
}

@test "pilot runs pick the number of pairs, and do not count" {
    write_note
    shiftprof ab -o out --time-limit 1h --min-effect 1000h './note a' './note b'
    holds '.pairs | length == 10' <out/experiment.json
    [ "$(logged 'a bare')" = 14 ]
}

@test "the time limit ends a command that is running" {
    run -2 shiftprof ab -o out --time-limit 0.2s 'sleep 1000' 'sleep 1000'
    [[ $output == *"no pair finished within the --time-limit"* ]]
}

@test "diff repeats the report, with the options that shaped it" {
    shiftprof ab -o out --runs 3 --work 10,20 --min-effect 7% true 'sleep 0.01' >first
    shiftprof diff out >again
    diff first again
    mv out moved
    shiftprof diff --json moved | holds '.basis == "per_work"'
}

@test "work is read from each run's output" {
    shiftprof ab -o out --runs 2 --json --work-from '(\d+) rows' 'echo 5 rows' 'echo 50 rows' |
        holds '.basis == "per_work"'
    holds 'all(.pairs[]; .a.work == 5 and .b.work == 50)' <out/experiment.json
    run -2 shiftprof ab -o none --work-from '(\d+) rows' 'echo 5 rows' 'echo nothing'
    [[ $output == *"command B printed no positive number"*nothing ]]
}

@test "an outcome that needs shiftprof.h comes from runs that record ops alone" {
    cc -I"$ROOT/include" -x c -o counts - -ldl <<'END'
#include <shiftprof.h>
#include <stdlib.h>
int main(int argc, char **argv) { shiftprof_work(atoi(argv[1])); return system("./note counts"); }
END
    write_note
    shiftprof ab -o out --runs 2 --json './counts 1' './counts 100000' |
        holds '.basis == "per_work" and .outcome.change < -0.9'
    [ "$(logged 'counts ops')" = 4 ]
}

@test "a metric that the program lacks is refused after one launch a side" {
    write_note
    run -2 shiftprof ab -o out --metric request:p99 './note a' './note a'
    [[ $output == *"marks no ops"* ]]
    [ "$(wc -l <log)" = 2 ]
}

@test "a server is awaited, loaded without the agent, and stopped" {
    write_note
    shiftprof ab -o out --runs 1 --ready 'test -s pid' --load './note load; kill -0 $(cat pid)' \
        --cleanup 'test ! -e /proc/$(cat pid) && rm pid' \
        'echo $$ >pid; exec sleep 100' 'sleep 100 & echo $! >pid'
    [ "$(logged 'load bare')" = 6 ]
}

@test "only the window of the load is compared" {
    server='head -c 1000000 /dev/zero >zeros; sleep 100 & echo $! >pid; wait'
    shiftprof ab -o out --runs 1 --warmup 0 --load true --cleanup 'rm pid' \
        --ready 'grep -q "(sleep) S" /proc/$(cat pid)/stat' \
        "$server" "$server"
    shiftprof report --json out/a | holds '.elapsed_s as $window | .complete and
        all(.threads[] | select(.name == "head"); .lifetime_s == 0) and
        any(.threads[]; .name == "sleep" and .lifetime_s > 0.99 * $window)'
}

@test "a server that dies, or is never ready, stops the experiment" {
    run -2 shiftprof ab -o out --ready false --load true 'echo port taken; exit 1' 'echo port taken; exit 1'
    [[ $output == *"exited with status 1"*"port taken" ]]
    run -2 shiftprof ab -o out --timeout 0.3s --ready false --load true 'sleep 100' 'sleep 100'
    [[ $output == *"--ready had not succeeded"* ]]
}

@test "a failing command shows its output, is cleaned up after, and can be tried again" {
    run -2 --separate-stderr shiftprof ab -o out --cleanup 'touch cleaned' true 'echo why >&2; exit 3'
    [[ $stderr == *"command B exited with status 3"*"    why" ]]
    [ -z "$output" ]
    [ -e cleaned ]
    shiftprof ab -o out --runs 1 true true
}

@test "a command that overstays is ended, even if it ignores SIGTERM" {
    stubborn='trap "" TERM; echo $$ >pid; kill -INT $PPID; sleep 100'
    run -130 env --default-signal=INT "$SHIFTPROF" ab -o out "$stubborn" true
    is_gone pid
    run -2 shiftprof ab -o out --timeout 0.2s 'sleep 100' 'sleep 100'
    [[ $output == *"still ran after the --timeout"* ]]
}

@test "an interruption keeps the finished pairs and leaves no process, not even a daemon" {
    # Two launches a pair: the fifth is in the third pair.
    slow='echo >>count; [ $(wc -l <count) -lt 5 ] || { setsid sleep 100 & echo $! >pid; wait; }'
    env --default-signal=INT "$SHIFTPROF" ab -o out --runs 9 --warmup 0 --json "$slow" true >first 3>&- &
    await_file pid
    kill -INT $!
    wait $! || status=$?
    [ "$status" = 130 ]
    is_gone pid
    holds '.pairs | length == 2' <out/experiment.json
    holds 'any(.warnings[]; .code == "cut_short")' <first
    shiftprof diff --json out | diff first -
    shiftprof report --json out/a | holds '.runs == 2'
}

@test "what --prepare starts lives until the cleanup, and no longer" {
    shiftprof ab -o out --runs 1 --prepare 'sleep 100 & echo $! >pid' --cleanup 'kill -0 $(cat pid)' \
        'kill -0 $(cat pid)' true
    is_gone pid
}

@test "a bisection skips a revision that cannot be measured" {
    run -125 shiftprof ab -o broken --bisect --prepare false true true
    [[ $output == *"--prepare exited with status 1"* ]]
    run -125 shiftprof ab -o unclear --bisect --runs 1 true true
}

@test "a program that cannot be recorded still gets an outcome" {
    echo 'int main(void) { return 0; }' | cc -x c - -static -o static
    shiftprof ab -o out --runs 2 --json ./static ./static |
        holds '.outcome.a > 0 and any(.warnings[]; .message | contains("statically linked"))'
}

@test "nothing is overwritten" {
    shiftprof ab -o out --runs 1 true true
    run -2 shiftprof ab -o out --runs 1 true true
    [[ $output == *"already holds an experiment"* ]]
    run -2 shiftprof ab -o out/a --runs 1 true true
    [[ $output == *"is not empty"* ]]
}

@test "bad options are refused before anything runs" {
    for options in '--runs 0' '--warmup x' '--time-limit soon' '--ready true' '--inputs none' \
        '--fail-on never' '--min-effect much' '--focus (' '--work 1 --work-from x'; do
        # shellcheck disable=SC2086
        run -2 shiftprof ab -o out $options 'touch ran' 'touch ran'
    done
    [ ! -e ran ]
    [ ! -e out ]
}

@test "a saved experiment of version 1 is read, and a newer or damaged one refused by name" {
    mkdir out
    cp "$ROOT/tests/command/experiment-v1.json" out/experiment.json
    shiftprof diff --json out | holds '.verdict == "faster" and (.outcome.change + 0.75 | fabs) < 0.01'
    for edit in '.version = 2' 'del(.pairs[1].b)' '.pairs = []'; do
        jq "$edit" "$ROOT/tests/command/experiment-v1.json" >out/experiment.json
        run -2 shiftprof diff out
        [[ $output == *out/experiment.json* ]]
    done
}

@test "the guide's metric comes from runs that record ops alone" {
    examples=${TEST_BUILD:-$ROOT/build}/examples
    shiftprof ab -o out --runs 1 --warmup 0 --metric request:p99 --json \
        "'$examples/before/slow_tail'" "'$examples/after/slow_tail'" |
        holds '.outcome.metric == "request:p99" and .outcome.a > 0'
    shiftprof report --json out/ops-a | holds '.ops[0].count == 4000 and .ledger.lock == 0'
    shiftprof report --json out/a | holds 'any(.sites[]; .lock == "sessions_lock")'
}

@test "--ignore-failure takes any status that both sides agree in" {
    shiftprof ab -o same --runs 2 --ignore-failure --json 'grep x /dev/null' false | holds '.outcome.values.a | length == 2'
    run -2 shiftprof ab -o different --runs 2 --ignore-failure true false
    [[ $output == *'needs them to agree'* ]]
    run -2 shiftprof ab -o missing --runs 2 --ignore-failure ./nothing ./nothing
}

@test "work that is left running gives no verdict" {
    shiftprof ab -o out --runs 3 --json 'sleep 0.3' 'sleep 30 &' |
        holds '.verdict == "inconclusive" and .warnings[0].code == "left_running"'
}

@test "--metric-from makes a reported latency the outcome" {
    shiftprof ab -o out --runs 3 --json --metric-from '99% +(\S+)' 'echo " 99%  900.00us"' 'echo " 99%  1.80ms"' |
        holds '.verdict == "slower" and (.outcome | .metric == "reported" and .unit == "seconds" and (.change - 1 | fabs) < 1e-9)'
    shiftprof diff out | grep 'Reported time: 900 µs → 1.80 ms'
    run -2 shiftprof ab -o none --metric-from 'p99=(\S+)' true true
    [[ $output == *'printed no positive number'* ]]
}

#!/usr/bin/env bats
# shellcheck disable=SC2016 # the commands under test expand their own variables
load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cc -O1 -g -o spin "$BATS_TEST_DIRNAME/spin.c"
}

@test "a duet compares CPU time, names the function, and replays as it was" {
    shiftprof ab -o out --duet --runs 6 --json './spin 150' './spin 165' >first.json
    holds '.duet and .verdict == "slower" and (.outcome | .metric == "cpu" and .min_effect == 0.005
        and .change > 0.08 and .change < 0.12) and .ledger.b.runqueue == 0' <first.json
    shiftprof diff --json out | diff first.json -
    run -2 shiftprof diff --metric elapsed out
    [[ $output == *'share a CPU'* ]]
}

@test "its sides run at once, on one and the same CPU" {
    local side='grep Cpus_allowed_list /proc/self/status >>cpus-SIDE; ./spin 100'
    shiftprof ab -o out --duet --runs 2 "${side/SIDE/a}" "${side/SIDE/b}" >/dev/null
    diff <(tail -n 4 cpus-a) <(tail -n 4 cpus-b)
    [ "$(tail -n 4 cpus-a | grep -cE ':\s+[0-9]+$')" = 4 ]
    holds '.pairs | length == 2 and all(.a.started < .b.started + .b.elapsed_s and .b.started < .a.started + .a.elapsed_s)' \
        <out/experiment.json
}

@test "where waiting sets the pace there is no verdict, and it says what to run" {
    shiftprof ab -o out --duet --json './spin 5; sleep 0.2' './spin 50; sleep 0.15' |
        holds '.verdict == "inconclusive" and .explanation.kind == "unknown"
            and (.warnings[0] | .code == "not_for_duet" and (.message | contains("without --duet")))'
    holds '.pairs | length == 2' <out/experiment.json
}

@test "nor where several threads do" {
    shiftprof ab -o out --duet --runs 2 --json './spin 100 & ./spin 100; wait' './spin 100' |
        holds '.verdict == "inconclusive" and .warnings[0].code == "not_for_duet"'
}

@test "a file that one side writes and the other uses is named, and one that both only read is not" {
    echo text >input
    shiftprof ab -o shared --duet --runs 1 --json './spin 50 <input >result' './spin 50 <input >result' |
        holds 'any(.warnings[]; .code == "shared_files" and (.message | contains("/result")))'
    shiftprof ab -o apart --duet --runs 1 --json './spin 50 <input >one' './spin 50 <input >other' |
        holds '.outcome.a > 0 and (any(.warnings[]; .code == "shared_files") | not)'
}

@test "a server is refused" {
    run -2 shiftprof ab --duet --ready true --load true ./spin ./spin
    [[ $output == *'Leave --duet out'* ]]
}

#!/usr/bin/env bats
# predict --verify. tests/unit/test_measurement.c has its arithmetic, and the benchmark its accuracy.
load common

setup_file() {
    cc -O2 -g -pthread -D_GNU_SOURCE -o "$BATS_FILE_TMPDIR/whatif" "$BATS_TEST_DIRNAME/whatif.c"
}

# verify CHANGE SCENARIO [OPTION]...
verify() {
    shiftprof predict --verify -o kept --warmup 0 --runs 2 --faster "$1" "${@:3}" -- "$BATS_FILE_TMPDIR/whatif" "$2"
}

@test "the control is slowed throughout, the treatment but for the function, and the recording not at all" {
    verify fetch=75 in_turn --json --prepare 'echo >>prepared' | holds '.measured | .stretch == 4 and .pairs == 2
        and (.control_s | min) > 1.9 and (.treatment_s | min) > 1.19
        and (.treatment_s | min) < (.control_s | min) and (.interval | length) == 2'
    [ "$(wc -l <prepared)" = 7 ]
    [ "$(ls kept)" = recorded ]
    shiftprof report --json kept/recorded | holds '.runs == 1 and .elapsed_s < 1.9'
}

@test "an inlined function in a child is told from its neighbours, and a slowed mutex still excludes" {
    verify inlined=75 computing --json | holds '.measured.pairs == 2'
    # The launches are the recording, then plain, control, treatment, plain, treatment, control.
    jq -s . ratios | holds '(.[3], .[5]) < 0.6 * (.[2], .[6])'
}

@test "behind a semaphore the model and the experiment both find little to gain" {
    verify fetch=50 behind_a_semaphore --json | holds '.limit_before.kind == "lock"
        and .limit_before.name == "places" and .change > -0.15 and (.measured.treatment_s | min) > 1.8'
}

@test "a program that is paced by the clock makes the experiment void" {
    run -0 verify fetch=50 paced
    [[ $output == "The experiment is void:"*"sets its pace"*"By the model alone"* ]]
}

@test "a lone thread's launches are brought to one speed of the machine" {
    verify compute=50 on_a_changing_machine --json --runs 1 |
        holds '.measured | .slowed_share < 0.9 * (.control_s[0] / .plain_s[0] - 1)'
}

@test "a loop that runs until a deadline is not taken for a faster machine" {
    verify main=75 until_a_deadline --json --runs 3 | holds '.measured.void[0].code == "paced"'
}

@test "a slowed launch has a time slice that is longer by as much" {
    verify fetch=75 noting_its_time_slice --runs 1
    [ "$(head -1 slices)" != 0 ] || skip "this kernel does not let a thread choose its slice"
    jq -s . slices | holds '. == [.[0], .[0], 4 * .[0], 4 * .[0]]'
}

@test "too few samples make it void without a launch" {
    shiftprof predict --verify --json --faster nanosleep=50 -- sleep 0.05 2>/dev/null |
        holds '.measured | .change == null and .pairs == 0 and .void[0].code == "few_samples"'
}

@test "a bound comes with the command that would settle it" {
    shiftprof record -o run -- "$BATS_FILE_TMPDIR/whatif" paced
    run -0 shiftprof predict --faster fetch=50 run
    [[ $(xargs <<<"${output//\'/}") == *"shiftprof predict --verify --faster fetch=50 -- $BATS_FILE_TMPDIR/whatif paced"* ]]
}

@test "--verify refuses what it cannot do, and says why" {
    run -2 shiftprof predict --verify -- true
    [[ $output == *"needs --faster"* ]]
    run -2 shiftprof predict --verify --range 1s.. --faster f=1 -- true
    [[ $output == *"takes no --range"* ]]
    run -2 shiftprof predict --runs 3 run
    [[ $output == *"goes with --verify"* ]]
    run -2 shiftprof predict --verify --faster f=1 -- false
    [[ $output == *"exited with status 1"* ]]
    run -2 verify fecth=50 in_turn
    [[ $output == *"Did you mean 'fetch'?"* ]]
    run -2 verify fetch=50 in_turn
    [[ $output == *"not empty"* ]]
}

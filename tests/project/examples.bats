#!/usr/bin/env bats
# How large an example's effect is depends on the machine, so only what is certain is tested.
load ../command/common

BUILD=${TEST_BUILD:-$ROOT/build}

@test "the demo records both sides in a new directory and prints their diff" {
    mkdir build
    ln -s "$BUILD"/{shiftprof,libshiftprof.so,examples} build
    run -0 timeout -s KILL 300 "$ROOT/examples/demo" build access_log
    [[ $output == *Verdict:*parse_line* ]]
    run -2 "$ROOT/examples/demo" build nonesuch
    [[ $output == *'access_log fan_out group_commit'* ]]
}

@test "group commit confirms the same transfers with fewer calls" {
    for side in before after; do
        preloaded $side "$BUILD/examples/$side/group_commit" >$side.txt
    done
    cmp before.txt after.txt
    commits='[.sites[] | select(.state == "fsync" and .function == "commit").calls] | add'
    shiftprof report --json before | holds "$commits == 4096"
    shiftprof report --json after | holds "$commits == 128"
}

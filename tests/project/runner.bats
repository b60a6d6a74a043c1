#!/usr/bin/env bats
# The test runner must never call a broken suite a pass.
load ../command/common

# suite NAME STATUS LINE...
suite() {
    printf '%s\n' "${@:3}" >"$1.tap"
    printf '#!/bin/sh\ncat %s.tap\nexit %s\n' "$1" "$2" >"$1"
    chmod +x "$1"
}

@test "passes, failures and skips are counted apart" {
    suite first 0 'ok 1 a' 'ok 2 b # skip no tool' 'not ok 3 # SKIP c'
    suite second 1 'ok 1 a' 'not ok 2 b' 'not ok 3 c'
    run -0 "$ROOT/tests/run" ./first
    run -1 "$ROOT/tests/run" ./first ./second
    [ "${lines[-2]}" = '2 skipped' ]
    [ "${lines[-1]}" = '2 passed, 2 failed' ]
}

@test "a suite that crashes, runs nothing or is missing has failed" {
    suite crashes 139 'ok 1 a'
    suite empty 0 '1..0'
    run -1 "$ROOT/tests/run" ./crashes ./empty ./missing
    [ "${lines[-1]}" = '1 passed, 3 failed' ]
}

#!/usr/bin/env bats
# Rates above the kernel's tick, which use a perf task clock where that is allowed.
load common

@test "samples come at the rate asked for, or a warning says that they came at the tick's" {
    scenario SHIFTPROF_HZ=4000 accounts cpu
    report 'warns("sample_rate") != (under("cpu"; "in_user_mode") | total(.samples) > 700)'
}

@test "every promise to the program is kept" {
    SHIFTPROF_HZ=2000 bats --tap --filter 'tick|SIGPROF|signal|EINTR|stack|fork|exec|descriptor|churn|seccomp' \
        "$BATS_TEST_DIRNAME/harm.bats"
}

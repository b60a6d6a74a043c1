# The main claim, end to end: a saving that comes back is found, with its limit and a prediction.
load common

record_pair() {
    cc -O1 -g -pthread -o shift "$BATS_TEST_DIRNAME/shift.c"
    for side in before after; do
        shiftprof record -o "$side" -- ./shift "$1" "$side"
    done
}

@test "a saving that comes back in a lock" {
    record_pair lock
    shiftprof diff --json before after | holds '.explanation.kind == "shift"
        and (.shrank[0] | .state == "cpu" and .function == "parse" and .seconds < -0.8)
        and (.grew[0] | .state == "lock" and .function == "store" and .lock == "store_mutex" and .holder == "store")
        and (.limit.b | .kind == "lock" and .name == "store_mutex")'
    shiftprof predict --json --faster parse=90 before |
        holds '.amdahl_change < -0.7 and .change > -0.45 and .limit.kind == "lock"'
    shiftprof predict --json --faster write_out=50 after | holds '.change < -0.25 and .change > -0.6'
}

@test "a saving that comes back in the allocator" {
    record_pair allocator
    # More calls in the very same time would otherwise pass for a fixed-time load.
    shiftprof diff --work 1 --json before after | holds '.explanation.kind == "shift"
        and (.shrank[0] | .state == "cpu" and .function == "parse" and .seconds < -0.8)
        and (.grew[0] | .state == "allocator" and .function == "build_nodes")
        and (.limit.b | .kind == "thread" and .name == "main")'
    shiftprof predict --json --faster build_nodes=50 after | holds '.change < -0.3 and .change > -0.55'
}

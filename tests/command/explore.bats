load common
load service

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    record_service fleet/one ppppsw SHIFTPROF_LABELS=version=1
    record_service fleet/two ppppsw SHIFTPROF_LABELS=version=1
    record_service fleet/three ssssss SHIFTPROF_LABELS=version=2 SHIFTPROF_HZ=200
    export RUN=$PWD/fleet/one FLEET=$PWD/fleet
}

# shellcheck disable=SC2016
HELPERS='def row($name): .functions[] | select(.function == $name);
    def lacks($name): [row($name)] == [];'

@test "top keeps self and total apart, and names the denominator" {
    printf 'main;parse;lex 30\nmain;parse 10\nmain 60\n' >stacks
    run -0 shiftprof top stacks
    [[ ${lines[0]} == "stacks: 100 units per run." && ${lines[1]} == "Percentages are of that."* ]]
    [[ ${lines[2]} =~ self\ +%\ +total\ +%\ +function && ${lines[5]} =~ 10\ +10%\ +40\ +40%\ +parse ]]
    shiftprof top --json --sort total -n 2 stacks | holds '[.functions[].function] == ["main", "parse"]'
}

@test "top of two shows removed code, and --relative compares shares" {
    printf 'main;parse 50\nmain;store 50\n' >before
    printf 'main;store 50\n' >after
    shiftprof top --json before after | holds "$HELPERS"'
        row("parse").self.change == -50 and row("store").self.change == 0'
    shiftprof top --json --relative before after | holds "$HELPERS"'row("store").self.change == 0.5'
}

@test "different units are compared only by share" {
    echo 'main 5' >counts
    run -2 shiftprof top counts "$RUN"
    [[ $output == *"--relative"* ]]
    shiftprof top --json --relative counts "$RUN" | holds '.unit == null'
}

@test "peek shows callers and callees, through a wrapped call too" {
    shiftprof peek --json '^(nap|nanosleep)$' "$RUN" | holds "$HELPERS"'
        (row("nap") | .callers[0].function == "main" and .callees[0].function == "nanosleep") and
        (row("nanosleep") | .callers[0].function == "nap" and .self.state == "idle" and .self.value >= 0.1)'
    run -2 shiftprof peek prase "$RUN"
    [[ $output == *"Did you mean 'parse'?" ]]
}

@test "list puts time on its source line" {
    run -0 shiftprof list '^nap$' "$RUN"
    [[ $output =~ idle\ +[0-9]+\ +return\ nanosleep ]]
}

@test "list finds sources that moved, and says when it cannot" {
    printf '%s\n' 'app 1 5.1: 1000 cpu-clock: ' $'\t 11a0 main (/opt/app)' '  /build/src/main.c:2' >script
    run -0 shiftprof list main script
    [[ $output == *"main.c was not found"* ]]
    mkdir -p tree/src
    printf 'first\n\tsecond\r\n' >tree/src/main.c
    shiftprof list --json --source tree main script | holds '.functions[0].lines[0].text == "    second"'
}

@test "filters reach every command" {
    for command in top export report 'peek .' 'list .' "diff $RUN"; do
        # shellcheck disable=SC2086
        run -0 shiftprof $command --json --ignore '^parse$' "$RUN"
        [[ $output != *'"parse"'* && $output == *'"filtered"'* ]]
    done
}

@test "a filtered ledger adds up to its sites" {
    # shellcheck disable=SC2016
    shiftprof report --json --focus 'parse|nap' --state -wait "$RUN" | holds '
        ([.ledger[]] | add) as $all | $all > 0.1 and (([.sites[].seconds] | add) - $all | fabs) < 1e-6 and
        (.threads[0].lifetime_s - $all | fabs) < 1e-6 and .limit == null'
}

@test "a filter that leaves nothing says so, and a wrong one is refused" {
    run -0 shiftprof export --state fsync "$RUN"
    [[ $output == *"With --state fsync, nothing is left"* ]]
    for wrong in --state=busy '--focus=(' --where=version --range=5s --by=colour --limit=-1 --sort=name; do
        run -2 shiftprof top "$wrong" "$RUN"
        [[ ${#lines[@]} == 1 && $output == *"'${wrong#*=}'"* ]]
    done
}

@test "a thread's labels select its time and its ops" {
    shiftprof report --json --where tenant=shop "$RUN" |
        holds '([.ops[].count] | add) == 4 and all(.sites[]; .function != "store")'
    shiftprof top --json --by label:tenant --state cpu "$RUN" | holds '.functions[0].function == "shop"'
}

@test "a grouped comparison says what its groups are, even when it finds nothing" {
    printf 'main;%s::run 9000\n' parser store cache log net >stacks
    run -0 shiftprof diff --unit samples --by namespace stacks stacks
    [[ ${output//$'\n'/ } == *"in one namespace, or"* && $output != *"one function"* ]]
}

@test "labels choose runs from many directories before they are grouped by build and settings" {
    shiftprof report --json --where version=1 "$FLEET" | holds '.runs == 2'
    shiftprof export --json --state cpu --where-a version=1 --where-b version=2 "$FLEET" | holds '
        [.stacks[] | select(.stack | index("parse"))] | (map(.a) | add) > 0.2 and (map(.b) | add) == 0'
    run -2 shiftprof top --where version=3 "$FLEET"
    [[ $output == *version=1*version=2* ]]
}

@test "a running service is compared with its own past" {
    start_service live
    ask_service pppw
    turn=$(shiftprof report --json live | jq .elapsed_s)
    ask_service wsss
    shiftprof top --json --range-a "..$turn" --range-b "$turn.." live | holds "$HELPERS"'
        .basis == "per_second" and (row("parse").total.value | .a > 0 and .b == 0) and
        (row("store").total.value | .a == 0 and .b > 0)'
    stop_service
}

@test "a range does not pass off the whole run's ops as its own" {
    shiftprof report --json --range -0.05s.. "$RUN" | holds '
        (.elapsed_s - 0.05 | fabs) < 1e-6 and .ops == [] and any(.warnings[]; .code == "range")'
    run -2 shiftprof report --range 1h.. "$RUN"
    [[ $output == *"nothing in the range 1h.."* ]]
}

@test "perf script has ranges too" {
    printf 'app 7/7 %s: 500000000 cpu-clock: \n\t 11a0 %s\n\n' 5.5 early 9.0 late 9.5 late >script
    [[ $(shiftprof export --range -2s.. script) == "late 1000000" ]]
}

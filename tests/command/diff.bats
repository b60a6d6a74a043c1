load common

folded() {
    printf 'main;parse 600\nmain;store 400\n' >before.txt
    printf 'main;parse 100\nmain;store 800\n' >after.txt
}

# naps DIRECTORY SECONDS [RUNS]
naps() {
    local i
    for ((i = 0; i < ${3:-1}; i++)); do
        preloaded "$1" sleep "$2"
    done
}

@test "a long command keeps its program's name, and Markdown makes no links of names" {
    shiftprof record -o long -- /bin/echo --some-long-option=value --another-long-option=value2 --input=/var/lib/data/file.txt
    shiftprof report long | head -1 | grep -q /bin/echo
    printf 'main;www.example.com 10\nmain;http://example.com 10\n' >a.folded
    printf 'main;www.example.com 90\nmain;http://example.com 90\n' >b.folded
    run -0 shiftprof diff --markdown a.folded b.folded
    [[ $output == *example.com* && $output != *www.example* && $output != *http://* ]]
}

@test "diff gives every field of its JSON, and no verdict on one run a side" {
    naps a 1
    naps b 0.01
    shiftprof diff --json a b | holds '
        .schema == 1 and .basis == "per_run" and .verdict == "inconclusive" and
        .outcome.metric == "elapsed" and .outcome.interval == null and .seen_once and
        (["shrank", "grew", "reappeared_share", "common_factor", "moved", "limit", "warnings"] -
         keys == []) and (.ledger.a | length == 9) and .ledger.a.idle > 0.5'
}

@test "diff prints plain text that fits 100 columns" {
    naps a 0.2
    naps b 0.01
    run -0 shiftprof diff a b
    [[ ${lines[0]} == "Elapsed time: "* && ${lines[1]} == "Verdict: inconclusive."* ]]
    [[ $output == *"Ledger"* && $output != *$'\e'* ]]
    [ "$(LC_ALL=C.UTF-8 wc -L <<<"$output")" -le 100 ]
}

@test "colour is only for a terminal, and NO_COLOR turns it off" {
    command -v script || skip "script is not installed"
    folded
    run -0 env -u NO_COLOR TERM=xterm script -qec "$SHIFTPROF diff before.txt after.txt" /dev/null
    [[ $output == *$'\e['* ]]
    run -0 env NO_COLOR=1 TERM=xterm script -qec "$SHIFTPROF diff before.txt after.txt" /dev/null
    [[ $output != *$'\e['* ]]
}

@test "a recording against itself has no findings" {
    naps a 0.05
    shiftprof diff --json a a |
        holds '.shrank == [] and .grew == [] and .reappeared_share == null and .outcome.change == 0'
}

@test "--work and --per-second set the basis" {
    naps a 0.05
    shiftprof diff --json --work 100,400 a a |
        holds '.basis == "per_work" and (.outcome.change + 0.75 | fabs) < 1e-9'
    shiftprof diff --json --work 100 a a | holds '.basis == "per_work" and .outcome.change == 0'
    shiftprof diff --json --per-second a a | holds '.basis == "per_second" and .outcome.a == null'
}

@test "gates exit with 1, and --bisect with 125 when it cannot tell" {
    naps a 0.01
    run -0 shiftprof diff --fail-on slower a a
    run -1 shiftprof diff --fail-on slower,inconclusive a a
    run -125 shiftprof diff --bisect a a
    # A million times the time per unit is slower on any machine.
    naps many 0.05 4
    run -1 shiftprof diff --fail-on slower --work 1e9,1 many many
    run -1 shiftprof diff --bisect --work 1e9,1 many many
    run -0 shiftprof diff --bisect --work 1,1e9 many many
}

@test "files without sample counts are compared, and no significance is claimed" {
    folded
    shiftprof diff --json before.txt after.txt | holds '
        .tested == false and .outcome.change == null and .ledger.a == null and
        (.shrank | map([.function, .seconds, .interval])) == [["parse", -500, null]] and
        .reappeared_share == 0.8 and (.warnings | map(.code)) == ["imported"]'
    run -0 shiftprof diff --markdown before.txt after.txt
    [[ $output == "### shiftprof: inconclusive"* && $output == *"| cpu | parse | 600 | 100 |"* ]]
}

@test "diff with no inputs takes the two newest runs, and says which" {
    run -2 shiftprof diff
    [[ $output == *"two newest runs"*"none"* ]]
    for name in zebra mango apple; do naps "$name" 0.02; done
    run -0 --separate-stderr shiftprof diff --json
    # shellcheck disable=SC2154
    [[ $stderr == *"mango (before) and apple (after)"* ]]
    holds '.inputs.a.source == "mango" and .inputs.b.source == "apple"' <<<"$output"
}

@test "a bad option of a comparison is named before any input is read" {
    for option in --work=0,1 --work=1,2,3 --work= '--work=1,' --work=nan --metric=p99 --metric=x:p42 \
        --min-effect=2 --min-effect=-1% --min-effect=soon --fail-on=worse --fail-on=; do
        run -2 shiftprof diff "$option" missing missing
        [[ ${#lines[@]} == 1 && $output == *"${option%%=*} takes"* ]]
    done
    run -2 shiftprof diff --json --markdown missing missing
    [[ $output == *"Choose one"* ]]
}

@test "diff refuses one side alone, unlike units, and a metric that no run has" {
    folded
    naps a 0.01
    run -2 shiftprof diff a
    [[ $output == *"only one side"* ]]
    run -2 shiftprof diff a before.txt
    [[ $output == *"a is in seconds and before.txt in units"* ]]
    run -2 shiftprof diff --metric request:p99 a a
    [[ $output == *"a has none"* ]]
}

@test "report gives means per run, and every field of its JSON" {
    naps a 0.1 2
    shiftprof report --json a | holds '
        .schema == 1 and .runs == 2 and .complete and .ops == [] and (.threads | length) == 1 and
        (.ledger | add) <= .elapsed_s * 1.01 and
        (.sites | map(select(.state == "idle")) | .[0] | .calls == 1 and
         (["function", "stack", "seconds", "interval", "samples", "lock", "holder", "file"] -
          keys == []))'
    run -0 shiftprof report a
    [[ ${lines[0]} == "a: 2 runs of sleep 0.1"* && $output == *"Ledger"* ]]
}

@test "report on another tool's file has sites and no ledger" {
    folded
    shiftprof report --json before.txt |
        holds '.ledger == null and .elapsed_s == null and .sites[0].function == "parse"'
    run -0 shiftprof report before.txt
    [[ $output == *"parse"*"60%"* && $output != *"Ledger"* ]]
}

load common
load service

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    record_service run pw SHIFTPROF_LABELS=version=1
    record_service run pw SHIFTPROF_LABELS=version=1
    export RUN=$PWD/run
}

@test "folded stacks are means per run, in microseconds, root first, with inlined frames" {
    shiftprof export --format folded "$RUN" >stacks
    run -1 grep -vE '^[^ ].* [0-9]+$' stacks
    grep -q ';main;parse;burn [0-9]*$' stacks
    napped=$(sed -n 's/.*;main;nap;nanosleep //p' stacks)
    shiftprof report --json "$RUN" | holds ".runs == 2 and (.ledger.idle * 1e6 - $napped | fabs) <= 1"
}

@test "two inputs give two columns, which read back as a diff" {
    printf 'main;old 3\nmain 1\n' >before
    printf 'main;new 4\nmain 2\n' >after
    shiftprof export -o both before after
    [[ $(<both) == $'main 1 2\nmain;new 0 4\nmain;old 3 0' ]]
    shiftprof diff --json both | holds '.shrank[0].function == "old" and .grew[0].function == "new"'
}

@test "a semicolon in a name does not become a frame" {
    printf 'java 1 5.1: cycles: \n\t 11a0 Ljava/Map;::get (/tmp/perf-1.map)\n' >script
    [[ $(shiftprof export script) == 'Ljava/Map:::get 1' ]]
}

@test "pprof reads back the same, state by state" {
    shiftprof export -o run.pb.gz "$RUN"
    for options in --state=all --state=idle --where=tenant=shop --by=thread; do
        diff <(shiftprof export "$options" run.pb.gz) <(shiftprof export "$options" "$RUN")
    done
}

@test "go tool pprof reads lines, inlined frames, mappings, labels and counts" {
    command -v go >/dev/null || skip "go is not installed"
    shiftprof export --format pprof "$RUN" >run.pb.gz
    run -0 env HOME="$PWD" GOTOOLCHAIN=local GOPROXY=off go tool pprof -raw run.pb.gz
    [[ $output == *"samples/count calls/count time/nanoseconds"* ]]
    [[ $output == *"state:[idle]"* && $output == *"version:[1]"* ]]
    [[ $output =~ burn\ [^$'\n']*service.c:[1-9][^$'\n']*$'\n'\ +parse\  ]]
    [[ $output =~ /service\ [0-9a-f]{40}\  ]]
}

@test "-o never overwrites a recording or an input" {
    shiftprof record -o run -- true
    echo 'main 1' >stacks
    dump=$(echo run/*.shift)
    ln -s "$dump" link.folded
    ln "$dump" hard.folded
    cp -a run copy
    while read -r target; do
        run -2 shiftprof export -o "$target" stacks
        [[ $output == *"$target"* ]]
    done < <(find run -type f && printf '%s\n' link.folded hard.folded run/new.shift stacks)
    diff -r run copy
    [[ $(<stacks) == 'main 1' ]]

    shiftprof export -o run/stacks.folded stacks
    shiftprof export -o run/stacks.folded stacks
}

@test "a write that fails is an error" {
    echo 'main 1' >stacks
    run -2 shiftprof export -o /dev/full stacks
    [[ $output == *"No space left"* ]]
    run -2 shiftprof export -o no/such/place stacks
    run -2 shiftprof export --format svg stacks
}

@test "a dump whose magic number is damaged is refused by name" {
    for name in damaged.shift damaged.bin; do
        { printf X && tail -c +2 "$(find "$RUN" -name '*.shift' -print -quit)"; } >"$name"
        run -2 shiftprof export "$name"
        [[ $output == *"$name"* ]]
    done
}

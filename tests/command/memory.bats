#!/usr/bin/env bats
# Memory and counters, from the agent to each view.
# shellcheck disable=SC2016 # jq's variables
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cc -O1 -g -o memory "$BATS_TEST_DIRNAME/memory.c"
    shiftprof record -o lean -- ./memory 400 >lean.json
    shiftprof record -o fat -- ./memory 3000 >fat.json
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR"/* .
}

# sites_match RUN TRUTH_FILE
sites_match() {
    shiftprof report --json --column allocated_bytes "$1" | holds '. as $report | .unit == "bytes"
        and ($truth[0] | to_entries | length == 3 and all(. as $site
            | [$report.sites[] | select(.function == $site.key).value] | add / $site.value - 1 | fabs < 0.15))
        and all(.sites[]; .function != "ask_too_much")' --slurpfile truth "$2"
}

@test "a few large blocks and many small ones are both weighed, and failed calls are not" {
    sites_match fat fat.json
    shiftprof report --json --column allocations fat |
        holds '[.sites[] | select(.function == "make_keys").value] | add / 2e6 - 1 | fabs < 0.15'
}

@test "the same holds in a thread that mostly waits" {
    shiftprof record -o waiting -- ./memory 3000 1000 >truth.json
    sites_match waiting truth.json
}

@test "the same holds on jemalloc and tcmalloc" {
    local allocator found=0
    for allocator in /usr/lib/*/lib{jemalloc.so.2,tcmalloc_minimal.so.4}; do
        [ -e "$allocator" ] || continue
        found=$((found + 1))
        LD_PRELOAD=$AGENT:$allocator SHIFTPROF_OUT=run$found timeout -s KILL 60 ./memory 3000 >truth.json
        sites_match "run$found" truth.json
    done
    ((found)) || skip 'neither is installed'
}

@test "totals are exact, and frees are not allocations" {
    shiftprof report --json fat | holds '.memory
        | (.allocations - 2050006 | . >= 0 and . < 5) and (.allocated_bytes - ($truth[0] | add) | . >= 0 and . < 1e5)
        and .peak_rss_bytes > 150e6 and .peak_rss_bytes < 180e6 and .major_faults < 50' --slurpfile truth fat.json
}

@test "more memory is on the first screen, with the site behind it" {
    shiftprof diff --json lean fat | holds '.memory | .shrank == [] and (.grew | length == 1)
        and (.grew[0] | .function == "load_rows" and (.bytes / 130e6 - 1 | fabs) < 0.15)'
    shiftprof diff lean fat | sed '/^Ledger/q' | tr -s '\n ' ' ' >screen
    grep -E 'peak memory [0-9.]+ MiB → 1[0-9]+ MiB.*MiB more is allocated in load_rows' screen
}

@test "a large block counts as one allocation, and needs no CPU samples" {
    shiftprof record -o sort -- sort -S 50M <<<line
    shiftprof report --json --column allocated_bytes sort | holds '(.warnings | all(.code != "few_samples"))
        and (.sites[0] | .calls == 1 and (.calls_estimated | not))'
}

@test "the same memory stays off it" {
    shiftprof record -o again -- ./memory 400
    shiftprof diff --json lean again | holds '.memory.grew + .memory.shrank == []'
    run -0 shiftprof diff lean again
    [[ $output == *'peak memory'* && $output != *'Also changed: peak'* ]]
}

@test "every view takes the column" {
    shiftprof top --column allocated_bytes fat | grep -m1 -E 'MiB.*(load_rows|make_keys)' | grep load_rows
    shiftprof peek --column allocated_bytes load_rows fat | grep -E 'MiB.*main'
    shiftprof list --column allocated_bytes load_rows fat | grep -E 'MiB.*malloc\(bytes\)'
    shiftprof export --column allocated_bytes --focus take_buffers fat | grep -v take_buffers | diff - /dev/null
    shiftprof report --column allocated_bytes --html page.html fat >/dev/null
    grep -q '"unit": *"bytes"' page.html
    shiftprof export --column allocated_bytes -o heap.pb.gz fat
    shiftprof top --column alloc_space heap.pb.gz | grep -E 'MiB.*load_rows'
    shiftprof top --column alloc_objects heap.pb.gz | grep -m1 -E 'load_rows|make_keys' | grep make_keys
}

@test "a column that an input lacks is an error that lists those it has" {
    cp -r "$ROOT/tests/agent/fixtures/version-1" old
    run -2 shiftprof top --column allocated_bytes old
    [[ $output == *'It has: time, on_cpu, calls.'* ]]
    run -2 shiftprof diff --metric peak_rss old old
    [[ $output == *'has no peak_rss'* ]]
}

@test "one gate guards memory as it guards time" {
    local metric
    for metric in peak_rss allocated_bytes; do
        run -1 shiftprof ab -o "more-$metric" --runs 3 --metric $metric --fail-on slower './memory 400' './memory 3000'
        [[ $output == *'The change cost'*'in load_rows'* ]]
        run -0 shiftprof ab -o "same-$metric" --runs 3 --metric $metric --fail-on slower './memory 3000' './memory 3000'
    done
}

@test "an experiment answers for a metric that only its profiles have" {
    shiftprof ab -o out --runs 2 './memory 400' './memory 3000' >/dev/null
    shiftprof diff --json --metric allocated_bytes out | holds '.verdict == "slower" and .outcome.unit == "bytes"'
    shiftprof diff --json --metric cpu out | holds '.outcome | .metric == "cpu" and .a > 0'
}

@test "instructions are counted, or the report says once why not" {
    if shiftprof report --json fat | jq -e .counters.instructions; then
        shiftprof report --json fat | holds '.counters.instructions > 2e7'
    else
        [ "$(shiftprof diff lean fat | grep -c 'Instructions and cycles are missing, because')" = 1 ]
        run -2 shiftprof ab -o out --metric instructions true true
        [[ $output == *'instructions cannot be counted, because'* ]]
    fi
}

@test "launching processes is a cause, with a count" {
    shiftprof record -o many -- sh -c 'for i in $(seq 400); do /bin/true; done'
    shiftprof record -o few -- sh -c 'for i in $(seq 400); do :; done'
    shiftprof diff --json many few | holds '.explanation.text | contains("start and end processes (402 → 2)")'
}

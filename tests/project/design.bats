# What docs/architecture.md and docs/development.md promise about the source.
load ../command/common

@test "each folder of the collector includes only those before it in docs/architecture.md" {
    local folder earlier=' ' included
    # shellcheck disable=SC2016,SC2013 # Markdown's backquotes; each line is one word
    for folder in $(sed -n '/^## The collector/,/^## /s/^| `\([a-z]*\)\/` .*/\1/p' "$ROOT/docs/architecture.md"); do
        earlier+="$folder "
        while read -r included; do
            [[ $earlier == *" $included "* ]] || { echo "$folder/ includes $included/" && false; }
        done < <(grep -rhoP '^#include "\K[a-z]+(?=/)' "$ROOT/collector/$folder" | sort -u)
    done
    for folder in "$ROOT"/collector/*/; do
        [[ $earlier == *" $(basename "$folder") "* ]]
    done
}

@test "docs/warnings.md explains every warning, and no other" {
    grep -oP '^ +X\(\w+, +"\K\w+' "$ROOT/collector/model/warning.h" | sort >codes
    # shellcheck disable=SC2016 # Markdown's backquotes
    cut -d'|' -f2 -s "$ROOT/docs/warnings.md" | grep -oP '`\K\w+(?=`)' | sort -u >documented
    [ "$(wc -l <codes)" -gt 40 ]
    diff codes documented
}

@test "with a new state and new fields, old dumps read the same, and this release names new ones" {
    cp -r "$ROOT"/{Makefile,.make,.ci,include,collector,agent} .
    chmod -R u+w .
    sed -i -e 's|^    /\* end of the states|X(NAP, "nap", 0, TIMED, true, TIMER, "napping", "asleep") \\\n&|' \
        -e 's|^    X(SLEEP,|X(NAP, NAP, TIMER) &|' include/shiftprof_states.h
    sed -i 's|(POLL, int, select,|(NAP, int, select,|' include/shiftprof_calls.h
    sed -i -E '/^struct dump_(thread|samples|calls|frame|op) \{/,/^\};/s/^\};/uint64_t added;\n&/' \
        include/shiftprof_dump.h
    [ "$(grep -c 'uint64_t added' include/shiftprof_dump.h)" = 5 ]
    make -s -j2 CFLAGS=-O1 all

    cp -r "$ROOT/tests/agent/fixtures/version-1" old
    shiftprof report --json old >released.json
    # Only the list of what was wrapped differs: it is no longer "all".
    # shellcheck disable=SC2016 # jq's variable
    build/shiftprof report --json old | holds 'def kept: del(.provenance.wrap, (.. | objects | .nap));
        .ledger.nap == 0 and (.sites | length > 50) and kept == ($released[0] | kept)' \
        --slurpfile released released.json

    AGENT=$PWD/build/libshiftprof.so preloaded new perl -e 'select undef, undef, undef, 0.3'
    build/shiftprof report --json new | holds '.ledger.nap > 0.29'
    shiftprof report --json new | holds '.ledger.other > 0.2 and any(.warnings[]; .code == "unknown_data")'
}

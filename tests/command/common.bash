# Loaded by every bats file. Each test starts in an empty directory of its own.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
SHIFTPROF=${TEST_COLLECTOR:-$ROOT/build/shiftprof}
AGENT=${TEST_AGENT:-$ROOT/build/libshiftprof.so}

# Distributions set this, and tests use no network.
unset DEBUGINFOD_URLS

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

shiftprof() {
    timeout -s KILL 120 "$SHIFTPROF" "$@"
}

# preloaded DIRECTORY [SETTING=VALUE]... COMMAND...
preloaded() {
    timeout -s KILL 120 env LD_PRELOAD="$AGENT" SHIFTPROF_OUT="$1" "${@:2}"
}

# holds FILTER [JQ_OPTION]...: the JSON on standard input satisfies a jq filter.
holds() {
    local json
    json=$(cat)
    if [ -z "$json" ] || ! jq -e "$@" <<<"$json" >/dev/null; then
        printf 'not true: %s\nof: %.3000s\n' "$1" "$(jq -c . <<<"$json" || echo "$json")" >&2
        return 1
    fi
}

# Loaded by the agent's suites. They judge by CPU clocks, counts and the program's own timings, so
# a busy machine changes nothing.
# shellcheck source=../command/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../command/common.bash"

BUILD=${TEST_BUILD:-$ROOT/build}
HOSTS=${TEST_HOSTS:-$BUILD/tests/agent}

# scenario [SETTING=VALUE]... PROGRAM NAME [ARGUMENT]...
# Records into ./run. The program must succeed, with nothing on standard error; its output is ./own.
scenario() {
    local settings=() status=0
    while [[ $1 == *=* ]]; do
        settings+=("$1")
        shift
    done
    rm -rf run
    preloaded run "${settings[@]}" "$HOSTS/$1" "${@:2}" >own 2>errors || status=$?
    if ((status != 0)) || [ -s errors ]; then
        echo "$*: exit $status: $(cat errors)" >&2
        return 1
    fi
}

# report FILTER [JQ_OPTION]...: the filter holds for ./run. In it, $own is what the program printed,
# under(STATE; FUNCTION) lists sites, and total(FIELD) adds up a field of such a list.
# every(ITEMS; CONDITION) is jq's all, but false of no items.
# OPTION, if set, is passed to the command.
report() {
    # shellcheck disable=SC2016 # jq's variables
    local helpers='
        def under($state; $name): [.sites[] | select(.state == $state and any(.stack[]; . == $name))];
        def total(field): map(field // 0) | add // 0;
        def every(items; condition): [items] | length > 0 and all(.[]; condition);
        def near($truth; $margin): (. - $truth | fabs) <= $margin;
        def warns($code): any(.warnings[]; .code == $code);'
    local own
    own=$(jq -s . own 2>/dev/null) || own='[]'
    shiftprof report --json run ${OPTION:+"$OPTION"} |
        holds "$helpers $1" --argjson own "$own" "${@:2}"
}

# The scenario passes without the agent, passes with it, and has its work() sampled.
unharmed() {
    timeout -s KILL 120 "$HOSTS/$1" "${@:2}" >/dev/null
    scenario "$@"
    report 'under("cpu"; "work") | total(.seconds) >= 0.06'
}

needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

needs_cpp() {
    [ -e "$HOSTS/cpp" ] || [ -z "${TEST_HOSTS:-}" ] || skip 'these programs include no C++'
}

needs_namespaces() {
    unshare -rm true 2>/dev/null || skip 'user namespaces are not allowed here'
}

can_refuse() {
    "$HOSTS/refusing" newer_advice true || skip 'seccomp filters cannot be set here'
}

# Prints the path of a shared library, or fails.
library() {
    PATH=$PATH:/sbin ldconfig -p | awk -v name="$1" '$1 == name { print $NF; found = 1; exit } END { exit !found }'
}

# Builds the programs in programs/ and asks the symbolizer about them.
load ../command/common

PROGRAMS=$BATS_TEST_DIRNAME/programs

needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# ask [DIRECTORY] <QUESTIONS: see ask.c.
ask() {
    timeout -s KILL 60 "$(dirname "$SHIFTPROF")/tests/symbols/ask" "${1:-.}"
}

# build COMPILER SOURCE [FLAG]...: makes ./app.
build() {
    [ -e here.o ] || gcc -D_GNU_SOURCE -fPIC -c "$PROGRAMS/here.c"
    "$1" -Wl,--build-id "${@:3}" -o app "$PROGRAMS/$2" here.o
}

# The name under which the agent would keep FILE.
key_of() {
    local id
    id=$(readelf -n "$1" 2>/dev/null | awk '/Build ID/ { print $3 }')
    echo "${id:-$(stat -c '%s-%.9Y' "$1" | tr -d .)}"
}

module() {
    local key
    key=$(key_of "$1")
    echo "module $(realpath "$1") ${key/*-*/-} $key"
}

# Runs ./app and writes ./questions about the addresses that it prints.
observe() {
    local path question previous=
    ./app | while read -r path question; do
        [ "$path" = "$previous" ] || module "$path"
        previous=$path
        echo "$question"
    done >questions
    [ -s questions ]
}

# address_of SYMBOL [FILE]
address_of() {
    nm "${2:-app}" | awk -v name="$1" '$3 == name { print "0x" $1 }'
}

# own_path_is PATH <ANSWERS: the frames outside the runtime are PATH, and nothing was amiss.
own_path_is() {
    # shellcheck disable=SC2016
    holds '([.frames[] | select(.runtime | not).function] | join(" ")) == $path and .warnings == []' \
        --arg path "$1"
}

line_of() {
    grep -n "line of $1" "$PROGRAMS/nested.c" | cut -d: -f1
}

# What debug information adds to nested.c's call path, wherever it was found.
has_inlined_frames() {
    ask "$@" <questions >answers
    own_path_is 'main outer middle innermost' <answers
    holds "[.frames[-3:][] | [.line, .inlined, .file == \"$PROGRAMS/nested.c\"]] == [
        [$(line_of outer), false, true], [$(line_of middle), true, true],
        [$(line_of innermost), true, true]]" <answers
}

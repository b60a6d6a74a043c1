# Runs the examples in docs/. An example is a fenced block after a line of this form:
#
#     <!-- example: REGEX -->
#
# Its commands must succeed, and print something that matches REGEX, which may be left out. A page's
# examples run in order in one directory, where build/ is the project's and shiftprof is on PATH.
# What a page takes as given is set up by docs/PAGE.bash beside this file, if there is one.
load common

# extract PAGE: writes each example to examples/LINE.sh, and its pattern to examples/LINE.regex.
extract() {
    mkdir examples
    awk '/^<!-- example.*-->$/ {
             name = sprintf("examples/%04d", NR)
             sub(/^<!-- example:? */, ""); sub(/ *-->$/, "")
             print >(name ".regex")
         }
         /^```/ { inside = !inside; if (!inside) name = ""; next }
         inside && name { print >(name ".sh") }' "$1"
}

run_page() {
    local page example output
    page=$(basename "$1" .md)
    mkdir "$page"
    cd "$page" || return
    ln -s "${TEST_BUILD:-$ROOT/build}" build
    PATH=$(dirname "$SHIFTPROF"):$PATH
    extract "$1"
    # shellcheck source=/dev/null
    [ ! -e "$BATS_TEST_DIRNAME/docs/$page.bash" ] || source "$BATS_TEST_DIRNAME/docs/$page.bash"
    for example in examples/*.regex; do
        example=${example%.regex}
        if ! output=$(timeout -s KILL 300 bash -e -o pipefail "$example.sh" 2>&1) ||
            [[ ! $output =~ $(<"$example.regex") ]]; then
            printf '%s, line %s:\n%s\n' "$1" "${example#*/}" "$output"
            return 1
        fi
    done
}

@test "the examples in docs/ work" {
    local pages page
    mapfile -t pages < <(grep -l '^<!-- example' "$ROOT"/docs/*.md)
    ((${#pages[@]} > 0))
    for page in "${pages[@]}"; do
        (run_page "$page")
    done
}

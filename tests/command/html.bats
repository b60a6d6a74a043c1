# --html as an option. tests/html has the tests of the page itself.
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    shiftprof record -o run -- sleep 0.05
    shiftprof ab -o saved --runs 2 'sleep 0.02' 'sleep 0.01' >/dev/null
    echo 'main;parse 80' >a.folded
    echo 'main;parse 10' >b.folded
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp -a "$BATS_FILE_TMPDIR"/{run,saved,a.folded,b.folded} .
}

content_of() {
    sed -n 's,^<script type="application/json" id="content">\(.*\)</script>$,\1,p' "$1"
}

checksums() {
    find run saved ./*.folded -type f -exec cksum {} + | sort
}

@test "the page comes as well as the usual output" {
    for command in 'report run' 'diff saved' 'diff --json run run' 'diff a.folded b.folded'; do
        read -ra words <<<"$command"
        [ "$(shiftprof "${words[@]}" --html page.html)" = "$(shiftprof "${words[@]}")" ]
        content_of page.html | holds '.paths.nodes | length > 0'
        rm page.html
    done
}

@test "the page's ledger is that of --json, and it has a timeline" {
    shiftprof report --json --html page.html run >report.json
    # shellcheck disable=SC2016 # jq's variable
    content_of page.html | holds '(.states | map(.name) | index("idle")) as $idle | .sides[0]
        | (.ledger[$idle] - $json[0].ledger.idle | fabs < 1e-5)
        and .timeline.lanes[0].percents[$idle] != null' --slurpfile json report.json
}

@test "--html - prints the page alone" {
    shiftprof diff --html page.html saved
    shiftprof diff --html - saved | cmp - page.html
    run -2 shiftprof diff --html - --json saved
    [[ $output == *'Give --html a file'* ]]
}

@test "a failed gate still writes the page" {
    run -1 shiftprof diff --fail-on inconclusive --html page.html run run
    content_of page.html | holds '.outcome.verdict == "inconclusive"'
}

@test "it never replaces a recording, an experiment or an input" {
    dumps=(run/*.shift)
    ln -s "${dumps[0]}" link.html
    ln "${dumps[0]}" hard.html
    before=$(checksums)
    for file in "${dumps[0]}" link.html hard.html saved/experiment.json a.folded run run/new.shift; do
        run -2 shiftprof diff --html "$file" a.folded b.folded
        [[ ${#lines[@]} == 1 && $output == *"$file"* ]]
        run -2 shiftprof report --html "$file" a.folded
    done
    [ "$(checksums)" = "$before" ]
}

@test "bad input leaves an earlier page alone, and a full disk is reported" {
    echo earlier >page.html
    run -2 shiftprof diff --html page.html run missing
    [ "$(cat page.html)" = earlier ]
    run -2 shiftprof report --html /dev/full run
    [[ $output == *'cannot write /dev/full'* ]]
}

@test "ab refuses a page that it could not write before it runs anything" {
    run -2 shiftprof ab --html missing/page.html 'touch ran' 'touch ran'
    [[ $output == *'cannot write missing/page.html'* && ! -e ran ]]
}

@test "ab can keep the page in its own directory, where diff writes it again" {
    shiftprof ab -o new --runs 2 --html new/page.html true true
    content_of new/page.html | holds '.outcome.runs.values | map(length) == [2, 2]'
    cp new/page.html first.html
    shiftprof diff --html new/page.html new
    cmp first.html new/page.html
}

@test "a page that cannot be written leaves the old one whole" {
    shiftprof record -o run true
    shiftprof report --html page.html run >/dev/null
    cp page.html first.html
    # shellcheck disable=SC2016 # for the inner shell
    run -2 bash -c 'trap "" XFSZ; ulimit -f 8; exec "$0" report --html page.html run' "$SHIFTPROF"
    cmp page.html first.html
}

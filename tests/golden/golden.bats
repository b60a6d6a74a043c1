# Every view of the kept recordings. After a change that is meant: make golden
load ../command/common

GOLDEN=$ROOT/tests/golden

@test "each recording gives its expected outputs" {
    local recording name
    for recording in "$GOLDEN"/recordings/*.tar.gz; do
        name=$(basename "$recording" .tar.gz)
        "$GOLDEN/outputs" "$SHIFTPROF" "$name" "actual/$name"
    done
    diff -ru "$GOLDEN/expected" actual
}

unpack() {
    rm -rf before after
    tar -xzf "$GOLDEN/recordings/$1.tar.gz"
}

@test "the text, the JSON, the page and top agree" {
    local name findings=0
    for name in access_log fan_out make nginx rocksdb sqlite xz; do
        unpack "$name"
        shiftprof diff --html page.html before after | tr -s ' \n' ' ' >text
        sed -n 's,^<script type="application/json" id="content">\(.*\)</script>$,\1,p' page.html >page.json
        shiftprof top --json before after >top.json
        shiftprof diff --json before after >diff.json
        # shellcheck disable=SC2016 # jq's variables
        holds '(.shrank + .grew) as $findings | $page[0] as $page | $top[0].functions as $top
            | (.explanation.text | inside($text))
            and .explanation.text == ([$page.sections[].blocks[] | select(.kind == "headline") | .spans[][0]] | add)
            and ($text | contains("Verdict: \($page.outcome.verdict).")) and .verdict == $page.outcome.verdict
            and ($findings | map(.where)) == ($page.shift | .shrank + .grew | map(.where))
            and ($findings | all("\(.state) \(.where) " | inside($text)))
            and ($findings | all(.function as $function
                | $top | any(.function == $function and .total.within_noise == false)))
            and (($findings | length > 0) == ($top | any(.total.within_noise == false)))' \
            --rawfile text text --slurpfile page page.json --slurpfile top top.json <diff.json
        findings=$((findings + $(jq '.shrank + .grew | length' diff.json)))
    done
    ((findings > 10))
}

@test "a server's time in socket calls is work in every view" {
    unpack nginx
    # shellcheck disable=SC2016 # jq's variables
    shiftprof report --json before | holds '[.sites[] | select(.call == "writev")]
        | (map(.seconds) | add) as $all | $all > 2 and (map(.parked_s) | add) < 0.05 * $all'
    shiftprof report before | sed '/^Where threads were parked/,$d' | grep -q '^  io  *ngx_writev'
    shiftprof predict --json --faster ngx_writev=50 before | holds '.change < -0.3'
}

@test "a recording can be weighed by another of its values" {
    unpack sqlite
    shiftprof top --json --column calls before |
        holds '.unit == "calls" and any(.functions[]; .function == "fdatasync" and .self.value == 4004)'
    shiftprof diff --json --column calls before after | holds '.unit == "calls" and (.tested | not)'
    run -2 shiftprof top --column cycles before
    [[ $output == *"no column 'cycles'. It has: time, on_cpu, calls."* ]]
}

# An excerpt is the fenced block after <!-- golden: CASE/FILE -->. Its paragraphs are in that file.
@test "the excerpts in the README and the docs are current" {
    python3 - "$ROOT" <<'PYTHON'
import pathlib, re, sys
root = pathlib.Path(sys.argv[1])
count = 0
for page in [root / "README.md", *root.glob("docs/*.md")]:
    for name, excerpt in re.findall(r"<!-- golden: (\S+) -->\n```text\n(.*?)```", page.read_text(), re.S):
        count += 1
        for paragraph in excerpt.split("\n\n"):
            assert paragraph in (root / "tests/golden/expected" / name).read_text(), (page, paragraph)
assert count >= 6, count
PYTHON
}

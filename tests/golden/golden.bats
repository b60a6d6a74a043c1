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

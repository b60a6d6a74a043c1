#!/usr/bin/env bats
# ab --git
# shellcheck disable=SC2016 # the commands under test expand their own variables
load common

# Two commits, and an edit that is partly staged. ./app logs the version that it was built from.
setup() {
    export GIT_CONFIG_GLOBAL=/dev/null LOG=$BATS_TEST_TMPDIR/log TMPDIR=$BATS_TEST_TMPDIR/temporary
    export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.com
    mkdir "$TMPDIR" "$BATS_TEST_TMPDIR/my repo"
    cd "$BATS_TEST_TMPDIR/my repo" || return
    git init -q -b main
    mkdir source
    printf '#!/bin/sh\ncat "$(dirname "$0")/built" >>"$LOG"\n' >source/app
    chmod +x source/app
    echo built >.gitignore
    for version in one two; do
        echo $version >source/version
        git add . && git commit -qm $version
    done
    echo staged >source/version && git add .
    echo edited >source/version
}

BUILD='cp source/version source/built'

versions_run() {
    sort -u "$LOG" | paste -sd ' '
}

repository_state() {
    git --no-optional-locks status --porcelain --ignored
    git worktree list
    find . -type f -exec cksum {} + | sort
}

no_copy_is_left() {
    [ -z "$(find "$TMPDIR" -name 'shiftprof-git-*')" ]
}

@test "two revisions are built and run, and the repository is left as it was" {
    repository_state >../before
    shiftprof ab --runs 2 --json --git HEAD~1..HEAD --build "$BUILD" source/app >../report.json
    [ "$(versions_run)" = 'one two' ]
    holds '.inputs.a.provenance.commit == $old and .inputs.b.provenance.dirty == "no"' \
        --arg old "$(git rev-parse HEAD~1)" <../report.json
    repository_state | diff ../before -
    no_copy_is_left
}

@test "without NEW, B is the working tree as it stands, from the directory that ab was run in" {
    echo untracked >source/new
    cd source
    shiftprof ab --runs 1 --json --git HEAD --build 'cat version >built; cat new >>built || true' ./app |
        holds '.inputs.b.provenance.dirty == "yes"'
    [ "$(versions_run)" = 'edited two untracked' ]
}

@test "three dots start from the merge base" {
    git stash -q
    git checkout -qb side HEAD~1
    echo side >source/version && git commit -qam side
    shiftprof ab --runs 1 --git main...side --build "$BUILD" source/app
    [ "$(versions_run)" = 'one side' ]
}

@test "a shallow clone works, with a revision that is on no branch" {
    git clone -q --depth 1 "file://$PWD" ../shallow
    git tag old HEAD~1
    cd ../shallow
    git fetch -q --depth 1 origin old
    shiftprof ab --runs 1 --git FETCH_HEAD..HEAD --build "$BUILD" source/app
    [ "$(versions_run)" = 'one two' ]
}

@test "a submodule is there at the commit that each side has" {
    git init -q ../part
    for version in old new; do
        echo $version >../part/version
        git -C ../part add . && git -C ../part commit -qm $version
        [ -e part ] || git -c protocol.file.allow=always submodule -q add ../part
        git -C part pull -q
        git commit -qam $version
    done
    echo changed >part/version
    shiftprof ab --runs 1 --git HEAD~1 --build 'cp part/version source/built' source/app
    [ "$(versions_run)" = 'changed old' ]
}

@test "a failed build shows its output and names the revision" {
    repository_state >../before
    run -2 shiftprof ab --git HEAD~1..HEAD --build 'grep one source/version || { echo no such target; false; }' true
    [[ $output == *"the build of HEAD ($(git rev-parse --short=7 HEAD)) exited with status 1"*'no such target'* ]]
    repository_state | diff ../before -
    no_copy_is_left
}

@test "the copies go when ab is stopped, and even when it is killed" {
    local signal
    for signal in TERM KILL; do
        rm -f "$LOG"
        "$SHIFTPROF" ab --git HEAD --build 'echo $$ >"$LOG"; exec sleep 100' true 3>&- &
        timeout 60 sh -c 'until [ -s "$LOG" ]; do sleep 0.02; done'
        kill -s $signal $!
        wait $! || true
        timeout 60 sh -c 'while [ -n "$(find "$TMPDIR" -name "shiftprof-git-*" 2>&1)" ] ||
            grep -qs "(sleep) S" "/proc/$(cat "$LOG")/stat"; do sleep 0.02; done'
    done
}

@test "mistakes are named before anything is built" {
    run -2 shiftprof ab --git nowhere..HEAD true
    [[ $output == *"no commit 'nowhere'"* ]]
    run -2 shiftprof ab --build make true true
    [[ $output == *'--build goes with --git'* ]]
    cd "$TMPDIR"
    GIT_CEILING_DIRECTORIES=$BATS_TEST_TMPDIR run -2 shiftprof ab --git HEAD true
    [[ $output == *'not a git repository'* ]]
    [ -z "$(ls)" ]
}

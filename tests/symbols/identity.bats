#!/usr/bin/env bats
# Names come only from the build that was recorded: its file, its kept copy, or the seal.
load fixtures

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p run/binaries
    map=/tmp/perf-$$.map
}

teardown() {
    rm -f "$map"
}

is_unnamed() {
    ask run <questions |
        holds '(.own | startswith("app+0x")) and any(.warnings[]; test("^symbols: .*/app is missing"))'
}

seal() {
    { cat questions; echo seal; } | ask run
}

@test "a rebuilt binary is not used, but the kept copy is" {
    for id in sha1 none; do
        build gcc nested.c -O2 -g -Wl,--build-id=$id
        observe
        key=$(key_of app)
        cp -p app original
        build gcc nested.c -O1 -g -Wl,--build-id=$id
        is_unnamed
        cp -p app "run/binaries/$key"
        is_unnamed
        cp -p original "run/binaries/$key"
        has_inlined_frames run
    done
}

@test "a FIFO, a directory or a device in place of any file does not hang" {
    build gcc nested.c -O2 -g
    observe
    mkfifo "run/binaries/$(key_of app)" run/names.seal
    rm app
    for make in mkfifo mkdir 'ln -s /dev/zero'; do
        $make app
        is_unnamed
        rm -r app
    done
}

@test "a key cannot lead out of the directory" {
    build gcc nested.c -O2 -g
    printf 'module /gone/app %s ../../app\nframe %s\n' "$(key_of app)" "$(address_of main)" >questions
    is_unnamed
}

@test "a module that nothing identifies is not named" {
    build gcc nested.c -O2 -g
    printf 'module %s - -\nframe %s\n' "$PWD/app" "$(address_of main)" >questions
    is_unnamed
}

@test "a seal gives the same answers without the binary, and is private" {
    build gcc nested.c -O2 -g
    observe
    printf 'compiler\ngo\nvariable 1\ntail 1 0\n' >>questions
    umask 0
    seal >before
    rm app
    ask run <questions | cmp - before
    has_inlined_frames run
    [ "$(stat -c %a run/names.seal)" = 600 ]
    [ "$(ls run)" = $'binaries\nnames.seal' ]
}

@test "seals add up, also when made at once" {
    for level in 0 1 2 3; do
        build gcc nested.c -O$level -g
        mv app "app$level"
        { module "app$level"; echo "frame $(address_of main "app$level")"; } >"questions$level"
    done
    sealers=()
    for level in 0 1 2 3; do
        { cat "questions$level"; echo seal; } | ask run >/dev/null &
        sealers+=($!)
    done
    wait "${sealers[@]}"
    rm app?
    cat questions? | ask run | own_path_is 'main main main main'
}

@test "sealing without the binary does not stop a later seal with it" {
    build gcc nested.c -O2 -g
    observe
    mv app away
    seal
    mv away app
    has_inlined_frames run
}

@test "a damaged seal is named, not believed, and set aside by the next" {
    build gcc nested.c -O2 -g
    observe
    seal
    sed -i s/innermost/outermost/ run/names.seal
    ask run <questions |
        holds '.own == "innermost" and (.warnings[0] | startswith("damaged: run/names.seal"))'
    seal
    grep outermost run/names.seal.damaged
    rm app
    has_inlined_frames run
}

@test "a seal is not written through a symbolic link" {
    echo precious >victim
    ln -s ../victim run/names.seal
    echo seal | ask run
    [ "$(cat victim)" = precious ]
    [ ! -L run/names.seal ]
}

@test "generated code is named by the newest line of its perf map, and sealed" {
    printf '%s\n' '1000 100 stale' '1080 10 stale too' '0x1000 0x200 compiled twice' 'nonsense' \
        '2000 10 JS:*parse /srv/app.js:12:3' '2010 10 LazyCompile:~parse /srv/app.js:12' \
        '2020 10 JS:^ /srv/app.js:40:1' '3000 10 py::Job.run:/srv/job.py' \
        '4000 10 int java.lang.String.indexOf(int, int)' $'5000 10 bell\a' >"$map"
    printf '6000 10 half a li' >>"$map"
    printf "jit $$ %s\n" 0x1088 0x1200 0x2000 0x2010 0x2020 0x3000 0x4000 0x5000 0x6000 >questions
    seal >before
    holds '[.frames[].function] == ["compiled twice", "[jit]", "parse", "parse",
        "{anonymous@app.js:40}", "Job.run", "java.lang.String.indexOf", "bell\ufffd", "[jit]"]
        and .frames[2].file == "/srv/app.js" and .frames[2].line == 12' <before
    echo '0 ffff another process with the same id' >"$map"
    ask run <questions | cmp - before
}

@test "a perf map that is a link or a FIFO is ignored" {
    echo '1000 10 planted' >planted
    ln -s "$PWD/planted" "$map"
    echo "jit $$ 0x1000" | ask run | holds '.own == "[jit]"'
    rm "$map"
    mkfifo "$map"
    echo "jit $$ 0x1000" | ask run | holds '.own == "[jit]"'
}

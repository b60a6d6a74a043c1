#!/usr/bin/env bats
# Debug information that lives outside the module.
load fixtures

# separate DEBUG_FILE: moves app's symbols and DWARF there.
separate() {
    mkdir -p "$(dirname "$1")"
    objcopy --only-keep-debug app "$1"
    strip app
}

@test "a debug file is found by build id, even when the module is gone" {
    build gcc nested.c -O2 -g
    observe
    key=$(key_of app)
    separate "debug/.build-id/${key:0:2}/${key:2}.debug"
    export SHIFTPROF_DEBUG_DIRS=/nowhere:$PWD/debug
    has_inlined_frames
    rm app
    has_inlined_frames
}

@test "a debug link is followed, but not to another build's file" {
    for id in sha1 none; do
        build gcc nested.c -O2 -g -Wl,--build-id=$id
        separate .debug/app.debug
        objcopy --add-gnu-debuglink=.debug/app.debug app
        observe
        has_inlined_frames
        gcc -O1 -g -Wl,--build-id=$id -o .debug/app.debug "$PROGRAMS/nested.c" here.o
        ask <questions | holds '.own | startswith("app+0x")'
    done
}

@test "DWARF that dwz moved to a shared file is read, and missed aloud" {
    build gcc nested.c -O2 -g
    cp app twin
    dwz -m shared.debug -M shared.debug app twin
    observe
    has_inlined_frames
    rm shared.debug
    mkfifo shared.debug
    ask <questions | holds '.own == "outer" and (.warnings[0] | contains("shared.debug is missing"))'
}

@test "split DWARF is read, and missed aloud" {
    gcc -D_GNU_SOURCE -fPIC -c "$PROGRAMS/here.c"
    for compiler in gcc clang; do
        for version in 4 5; do
            echo "$compiler $version"
            "$compiler" -O2 -g -gdwarf-$version -gsplit-dwarf -fno-omit-frame-pointer \
                -c "$PROGRAMS/nested.c"
            "$compiler" -Wl,--build-id -o app nested.o here.o
            observe
            has_inlined_frames
        done
    done
    rm nested.dwo
    mkfifo nested.dwo
    { cat questions; echo seal; } | ask >unsealed
    holds '.own == "outer" and (.warnings[0] | contains("nested.dwo is missing"))' <unsealed
    rm app
    ask <questions | cmp - unsealed
}

@test "no debuginfod client is ever loaded" {
    build gcc nested.c -O2 -s
    observe
    LD_DEBUG=files ask <questions 2>loaded | holds '.own | startswith("app+0x")'
    grep libdw loaded
    run ! grep libdebuginfod loaded
}

@test "a damaged binary is survived" {
    build gcc nested.c -O2 -g
    observe
    mv app whole
    size=$(stat -c %s whole)
    RANDOM=1
    for _ in {1..25}; do
        cp whole app
        for _ in {1..4}; do
            # After the first page, so that the build id still matches.
            printf '\xff\x7f\xff' | dd of=app bs=1 conv=notrunc status=none \
                seek=$((4096 + RANDOM * 7 % (size - 4096)))
        done
        ask <questions | holds '.frames != []'
    done
}

# debuginfod listens on every address, so it gets a network of its own, which has only loopback.
@test "a debug file is fetched from debuginfod, but only where DEBUGINFOD_URLS is set" {
    needs debuginfod
    needs ip
    unshare -rn true 2>/dev/null || skip 'user namespaces are not allowed here'
    build gcc nested.c -O2 -g
    observe
    separate served/app.debug
    export DEBUGINFOD_CACHE_PATH=$PWD/cache
    ask <questions | holds '.own | startswith("app+0x")'
    [ ! -e cache ]
    cat >fetch <<'END'
ip link set lo up
export DEBUGINFOD_URLS=http://127.0.0.1:8002
"$1" . <questions >unanswered
env -u DEBUGINFOD_URLS debuginfod -p 8002 -d index -F served >log 2>&1 &
trap 'kill $!' EXIT
until rm -rf cache && "$1" . <questions >answers && grep -q innermost answers; do sleep 0.1; done
END
    timeout 60 unshare -rn sh -e fetch "$(dirname "$SHIFTPROF")/tests/symbols/ask"
    own_path_is 'main outer middle innermost' <answers
    holds '.own | startswith("app+0x")' <unanswered
}

#!/usr/bin/env bats
# What `make install` puts in place, and that each part works from there.
load ../command/common

project_make() {
    make -s -C "$ROOT" BUILD="${TEST_BUILD:-build}" "$@"
}

setup_file() {
    export STAGE="$BATS_FILE_TMPDIR/a stage"
    umask 077
    project_make install DESTDIR="$STAGE" PREFIX=/opt/tools
}

commands() {
    shiftprof --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# completions WORD...: what bash offers for the last word.
completions() {
    # shellcheck source=../../collector/cli/completion.bash
    source "$STAGE/opt/tools/share/bash-completion/completions/shiftprof"
    COMP_WORDS=(shiftprof "$@") COMP_CWORD=$#
    _shiftprof "$SHIFTPROF" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

@test "the installed collector finds the installed agent" {
    # shellcheck disable=SC2016
    run -0 "$STAGE/opt/tools/bin/shiftprof" record -o run -- sh -c 'cat /proc/$$/maps'
    [[ $output == *"$STAGE/opt/tools/lib/libshiftprof.so"* ]]
}

@test "everybody can read what is installed, whatever the umask" {
    [ -z "$(find "$STAGE/opt" ! -perm -o+r)" ]
}

@test "only the public header is installed, and pkg-config leads to it" {
    [ "$(ls "$STAGE/opt/tools/include")" = shiftprof.h ]
    ln -s "$STAGE" stage
    flags=$(PKG_CONFIG_SYSROOT_DIR=$PWD/stage PKG_CONFIG_PATH=stage/opt/tools/share/pkgconfig \
        pkg-config --cflags --libs shiftprof)
    printf '#include <shiftprof.h>\nint main(void) { shiftprof_work(1); }\n' >app.c
    # shellcheck disable=SC2086
    cc -MD -o app app.c $flags
    grep stage/opt/tools/include/shiftprof.h app.d
    ./app
}

@test "uninstall removes all that was installed, and nothing else" {
    cp -r "$STAGE" copy
    touch copy/opt/tools/bin/other
    project_make uninstall DESTDIR="$PWD/copy" PREFIX=/opt/tools
    [ "$(find copy -type f)" = copy/opt/tools/bin/other ]
}

@test "each command has a manual page, with its options and no others" {
    for command in $(commands); do
        echo "$command"
        grep -qF "$command" "$STAGE/opt/tools/share/man/man1/shiftprof.1"
        sed -E 's/\\f.|\\//g' "$STAGE/opt/tools/share/man/man1/shiftprof-$command.1" |
            grep -oE -- '--[a-z][a-z0-9-]*' | sort -u >in_manual
        shiftprof "$command" --help | grep -oE -- '--[a-z][a-z0-9-]*' | sort -u | diff - in_manual
    done
}

@test "bash completes commands, options and their values" {
    [ "$(completions se)" = seal ]
    [ "$(completions record --work-)" = --work-from ]
    [ "$(completions export --format '')" = 'folded pprof' ]
    [ "$(completions report --state fs)" = fsync ]
    [ -z "$(completions record -o '')" ]
    [ -z "$(completions record -- ls --w)" ]
}

@test "plain make names a missing package and builds nothing" {
    printf '#!/bin/sh\ncase "$*" in *libdw*) exit 1 ;; esac\nexec pkg-config "$@"\n' >pkg-config
    chmod +x pkg-config
    run -2 make -C "$ROOT" BUILD="$PWD/build" PKG_CONFIG="$PWD/pkg-config"
    [[ $output == *'sudo apt-get install libdw-dev'* ]]
    [ ! -e build/collector ]
}

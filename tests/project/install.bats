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

# A machine without libdw, and with only the tools in ./bin, where apt-get is absent or a stand-in.
lack_a_package() {
    mkdir bin
    for tool in awk cc env grep make protoc-c realpath sort; do
        ln -s "$(command -v "$tool")" bin/
    done
    printf '#!/bin/sh\ncase "$*" in *libdw*) exit 1 ;; esac\nexec %s "$@"\n' "$(command -v pkg-config)" >bin/pkg-config
    printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
    chmod +x bin/pkg-config bin/sudo
}

# fake_apt ANSWER: logs its arguments, and gives that answer to a simulation.
fake_apt() {
    printf '#!/bin/sh\necho "$*" >>%s/apt.log\ncase "$*" in *--simulate*) echo "%s" ;; esac\n' "$PWD" "$1" >bin/apt-get
    chmod +x bin/apt-get
}

@test "plain make names a missing package, for apt or for dnf, and builds nothing" {
    lack_a_package
    run -2 env PATH="$PWD/bin" make -C "$ROOT" BUILD="$PWD/build"
    [[ $output == *'sudo dnf install elfutils-devel.'* ]]
    fake_apt ''
    run -2 env PATH="$PWD/bin" make -C "$ROOT" BUILD="$PWD/build"
    [[ $output == *'sudo apt-get install libdw-dev.'* ]]
    [ ! -e build/collector ]
    [ ! -e apt.log ]
}

@test "installing what is missing never removes a package" {
    lack_a_package
    fake_apt 'Remv precious [1.0]'
    run -1 env PATH="$PWD/bin" "$ROOT/.make/packages" install build
    [[ $output == *'apt would remove: precious'* ]]
    run -1 grep -e ' -y ' apt.log

    fake_apt 'Inst libdw-dev'
    PATH=$PWD/bin "$ROOT/.make/packages" install build
    grep -e ' -y --no-remove .* libdw-dev$' apt.log
}

@test "the agent builds with link-time optimisation on, and without libunwind's headers" {
    mkdir include
    echo '#error not the one' >include/libunwind.h
    project_make -j2 BUILD="$PWD/build" CFLAGS='-O0 -flto=auto' CPPFLAGS="-I$PWD/include" "$PWD/build/libshiftprof.so"
    AGENT=$PWD/build/libshiftprof.so preloaded run sh -c /bin/true
    shiftprof report --json run | holds '.complete and .warnings == []'
}

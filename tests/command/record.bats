#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr

load common

# build NAME [FLAG]...: a program that exits with 3.
build() {
    echo 'int main(void) { return 3; }' | cc -x c - -o "$@"
}

@test "record leaves the streams and the exit status to the program" {
    run -7 --separate-stderr shiftprof record -o run -- sh -c 'cat; echo oops >&2; exit 7' <<<hello
    [ "$output" = hello ]
    [ "$stderr" = oops ]
    [ "$(stat -c %a run)" = 700 ]
    holds '.version == 1 and .exit_status == 7' <run/????????????????.json
}

@test "record dies of the signal that killed the program" {
    # shellcheck disable=SC2016
    run perl -e 'system @ARGV; print $? & 127' "$SHIFTPROF" record -o run -- sh -c 'kill -USR1 $$'
    [ "$output" = "$(kill -l USR1)" ]
}

@test "record passes a signal on" {
    # shellcheck disable=SC2016
    run -9 shiftprof record -o run -- \
        sh -c 'trap "exit 9" TERM; sh -c "kill $PPID"; while :; do sleep 0.05; done'
}

@test "a signal that was ignored stays ignored" {
    # shellcheck disable=SC2016
    run -0 nohup "$SHIFTPROF" record -o run -- sh -c 'kill -HUP $$; echo alive' </dev/null
    [ "$output" = alive ]
}

@test "recording again adds a repetition" {
    shiftprof record -o run true
    shiftprof record -o run true
    shiftprof report --json run | holds '.runs == 2'
}

@test "record names a directory itself, and says which" {
    run -0 shiftprof record true
    [[ $output == *"shiftprof report $(echo shiftprof-true-*)" ]]
}

@test "the agent goes before what was preloaded already" {
    LD_PRELOAD=libm.so.6 run -0 shiftprof record -o run printenv LD_PRELOAD
    [[ $output == */libshiftprof.so:libm.so.6 ]]
}

@test "the agent is found in an installation, through a link, under a name with a space" {
    mkdir -p 'my tools/bin' 'my tools/lib'
    cp "$SHIFTPROF" 'my tools/bin'
    ln -s 'my tools/bin/shiftprof' link
    run -2 ./link record -o run true
    [[ $output == *"cannot find libshiftprof.so"* ]]
    cp "$AGENT" 'my tools/lib'
    run -0 ./link record -o run true
    [ -z "$output" ]
    shiftprof report --json run | holds '.runs == 1'
}

@test "labels join those of the environment" {
    SHIFTPROF_LABELS=b=1,c=2 run -0 shiftprof record -o run --label c=3 --label a=4 \
        printenv SHIFTPROF_LABELS
    [ "$output" = a=4,b=1,c=3 ]
}

@test "work is given, or read from output that still arrives" {
    shiftprof record -o given --work 250 true
    holds '.work == 250' <given/????????????????.json
    run -0 shiftprof record -o found --work-from '([0-9,]+) rows' printf '7 rows\n12,500 rows'
    [ "$output" = $'7 rows\n12,500 rows' ]
    holds '.work == 12500' <found/????????????????.json
    run -0 shiftprof record -o none --work-from '([0-9]+) rows' true
    [[ $output == *"found no positive number"* ]]
}

@test "a relayed program learns that its reader has gone" {
    [ "$(shiftprof record -o run --work-from y yes | head -n 1)" = y ]
}

@test "the commit is noted, and whether tracked files differ from it" {
    git init -q .
    echo one >file
    git add file
    git -c user.name=test -c user.email=test@example.invalid commit -qm one
    shiftprof record -o clean true
    # shellcheck disable=SC2016
    holds '.commit == $id and (.dirty | not)' --arg id "$(git rev-parse HEAD)" \
        <clean/????????????????.json
    echo two >file
    shiftprof record -o dirty true
    holds .dirty <dirty/????????????????.json
}

@test "bad usage stops record before the program starts" {
    run -2 shiftprof record --work none touch ran
    run -2 shiftprof record --work-from '(' touch ran
    run -2 shiftprof record --label novalue touch ran
    SHIFTPROF_HZ=fast run -2 shiftprof record touch ran
    [[ $output == *SHIFTPROF_HZ=fast* ]]
    SHIFTPROF_WARP=all run -2 shiftprof record touch ran
    run -2 shiftprof record no-such-program
    [[ $output == *no-such-program* ]]
    run -2 shiftprof record ./no-such-program
    [ ! -e ran ]
    run ! compgen -G 'shiftprof-*'
}

@test "with no place to write, the program still runs" {
    run -3 shiftprof record -o /proc/no/place sh -c 'exit 3'
    [[ $output == *"cannot record into /proc/no/place"* ]]
}

@test "a static program runs, and its empty profile is explained" {
    build static -static
    run -3 shiftprof record -o run ./static
    [[ $output == *"./static is statically linked"* ]]
}

@test "a script is judged by its interpreter" {
    build static -static
    printf '#!/usr/bin/env static\n' >script
    chmod +x script
    PATH=$PWD:$PATH run -3 shiftprof record -o run ./script
    [[ $output == *"./script is run by $PWD/static, which is statically linked"* ]]
}

@test "a static program is explained when another one executes it" {
    build static -static
    run -3 shiftprof record -o run env ./static
    [[ $output == *"static was not recorded"* ]]
}

@test "a script with no first line goes to the shell" {
    echo 'exit 4' >script
    chmod +x script
    run -4 shiftprof record -o run ./script
}

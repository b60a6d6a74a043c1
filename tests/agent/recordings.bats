#!/usr/bin/env bats
# A recording is never lost, misread or larger than allowed.
# shellcheck disable=SC2016 # jq's variables
load common

teardown() {
    [ -z "${program:-}" ] || kill -KILL "$program" 2>/dev/null || true
}

start_syncing() {
    rm -rf run pid
    mkfifo pid
    preloaded run "$@" "$HOSTS/endings" syncs_until_killed >pid 2>/dev/null 3>&- &
    read -r program <pid
}

stop_syncing() {
    kill -KILL "$program"
    wait "$!" || true
    program=
}

progress() {
    od -An -tu8 progress | tr -d ' '
}

@test "after a kill or a crash the dump has the work and the open wait" {
    for signal in 9 11 6; do
        rm -rf run
        status=0
        preloaded run "$HOSTS/endings" dies_of_signal "$signal" >own || status=$?
        [ "$status" = $((128 + signal)) ]
        report '.complete == false and warns("incomplete")
            and (under("cpu"; "work") | total(.seconds) >= 0.06)
            and (under("lock"; "pthread_mutex_lock")[0] | .still_waiting and .seconds >= 0.12)'
    done
}

@test "a kill at any moment loses at most the call in progress" {
    RANDOM=1
    for _ in $(seq 25); do
        start_syncing SHIFTPROF_SIZE=1M
        sleep "0.0$((RANDOM % 10))$((RANDOM % 10))"
        stop_syncing
        report '(warns("damaged") | not) and under("lock"; "pthread_mutex_lock")[0].still_waiting
            and (under("fsync"; "fsync") | total(.calls) | near($made + 1; 1))' --argjson made "$(progress)"
    done
}

@test "a running program's dump can be read at any time" {
    start_syncing SHIFTPROF_SIZE=1M
    until (($(progress))); do sleep 0.01; done
    for _ in $(seq 10); do
        report '(warns("damaged") or warns("over_accounted") | not)
            and any(.warnings[]; .message | test("still running"))
            and (under("fsync"; "fsync") | total(.calls) >= $made)
            and every(under("fsync"; "fsync")[]; .stack[0] == "_start" or .stack[0] == "[truncated]")' --argjson made "$(progress)"
    done
    stop_syncing
}

@test "on an overlay file system a program is known to be running, and then to be dead" {
    needs_namespaces
    mkdir lower upper work merged
    overlay='mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work overlay merged'
    unshare -rm sh -c "$overlay" || skip 'an overlay cannot be mounted here'
    mkfifo pid
    timeout -s KILL 120 unshare -rm sh -ec "$overlay"'
        LD_PRELOAD=$0 SHIFTPROF_OUT=merged/run "$1" syncs_until_killed >pid &
        read -r program <pid
        "$2" report --json merged/run >running || true
        kill -KILL "$program"
        wait "$program" || "$2" report --json merged/run >dead' "$AGENT" "$HOSTS/endings" "$SHIFTPROF"
    holds 'any(.warnings[]; .message | test("still running"))' <running
    holds 'any(.warnings[]; .message | test("killed"))' <dead
}

@test "without the kernel's run-queue figures, the report says so" {
    scenario processes only_compute
    report 'warns("no_schedstat") | not'
    needs_namespaces
    rm -r run
    timeout -s KILL 120 unshare -rm sh -ec 'mount -t tmpfs none /proc
        LD_PRELOAD=$0 SHIFTPROF_OUT=run "$1" only_compute' "$AGENT" "$HOSTS/processes"
    report 'warns("no_schedstat")'
}

@test "a dump keeps to its size, with whole-run totals and the newest detail" {
    for size in 131072 1048576; do
        scenario SHIFTPROF_SIZE=$size endings outgrows_its_dump
        [ "$(stat -c %s run/*.shift)" -le "$size" ]
        report 'warns("overflow") and (under("fsync"; "fsync") | total(.calls) == 200000)
            and (under("cpu"; "last_of_all") | total(.seconds) >= 0.06)'
        OPTION=--range=-100ms.. report 'under("cpu"; "last_of_all") | total(.seconds) > 0'
    done
}

@test "SHIFTPROF_RUN_SIZE bounds a run of many processes, and the report says so" {
    scenario SHIFTPROF_RUN_SIZE=256K processes forks_many 150
    [ "$(cat run/*.shift | wc -c)" -le 262144 ]
    report 'warns("unrecorded") and (.threads | length > 20)'
}

stress() {
    "$@" 67108864
    mkdir run && mv ./*.shift run
    report '(.ledger.fsync | near(0.16; 1e-9)) and (.sites | total(.calls) == 160000)'
    OPTION=--range=0s..4s report '(.ledger.fsync | near(0.16; 1e-9)) and (warns("damaged") | not)'

    "$@" 262144
    rm -r run && mkdir run && mv ./*.shift run
    report '(.ledger.fsync | near(0.16; 1e-9)) and warns("wrapped")'
}

@test "eight threads write the ring at once, and every event is read back" {
    stress "$HOSTS/ring_stress"
}

@test "ThreadSanitizer finds no race among the dump's writers" {
    # Its shadow memory clashes with the wide address randomisation of newer kernels.
    setarch -R true || skip 'address randomisation cannot be turned off here'
    stress setarch -R "$HOSTS/ring_stress_tsan"
}

@test "damage is named, or changes nothing" {
    scenario accounts waits
    dump=$(echo run/*.shift)
    cp "$dump" whole
    shiftprof report --json run | jq -c '[.ledger, .sites]' >truth
    size=$(stat -c %s whole)
    RANDOM=2
    for trial in $(seq 60); do
        cp whole "$dump"
        offset=$(((trial < 20 ? RANDOM % 192 : RANDOM) % size))
        if ((trial % 3)); then
            printf '\xa5' | dd of="$dump" bs=1 seek="$offset" conv=notrunc status=none
        else
            truncate -s "$offset" "$dump"
        fi
        if shiftprof report --json run >json 2>errors; then
            holds 'any(.warnings[]; .code == "damaged") or [.ledger, .sites] == $truth[0]' \
                --slurpfile truth truth <json
        else
            [ $? = 2 ]
            grep -qF "$dump" errors
        fi
    done
}

@test "one unreadable dump does not cost the others" {
    scenario processes plain_fork
    echo rubbish >run/stray.shift
    report 'any(.warnings[]; .code == "damaged" and (.message | test("stray.shift")))
        and (under("cpu"; "work") | total(.seconds) >= 0.06)'
}

@test "a newer format, an empty directory and a huge claimed size are refused or cut short" {
    scenario processes only_compute
    dump=$(echo run/*.shift)
    cp "$dump" whole
    printf '\x02' | dd of="$dump" bs=1 seek=8 conv=notrunc status=none
    run -2 shiftprof report run
    [[ $output == *"$dump has dump format 2"* ]]
    mkdir empty
    run -2 shiftprof report empty
    [[ $output == *'holds no recording'* ]]

    cp whole "$dump"
    printf '\xff\xff\xff\x7f' | dd of="$dump" bs=1 seek=68 conv=notrunc status=none
    dd if=/dev/zero of="$dump" bs=1 seek=136 count=4 conv=notrunc status=none
    truncate -s 16G "$dump"
    report 'warns("damaged")'
}

@test "the dumps of version 1 are read whole" {
    cp -r "$ROOT/tests/agent/fixtures/version-1" run
    report '.runs == 1 and .complete and (warns("damaged") | not)
        and (.ledger as $read | every($written[0].ledger | to_entries[]; $read[.key] - .value | near(0; 1e-6)))
        and ([.sites[] | select(.calls and .state != "allocator") | [.state, .function, .calls, .lock, .holder, .file]]
             | sort == ($written[0].calls | map(select(.[0] != "allocator"))))
        and ([.sites[] | select(.state == "allocator")] | total(.calls)
             | near($written[0].calls | map(select(.[0] == "allocator")) | total(.[2]); 1e-6))
        and ([.ops[] | [.name, .count]] | sort == $written[0].ops)' --slurpfile written run/expected.txt
    OPTION=--range=0s.. report '.ledger.lock | near($written[0].ledger.lock; 1e-6)' --slurpfile written run/expected.txt
}

@test "so are a watcher's file, OpenMP's waits and waits between processes" {
    cp -r "$ROOT/tests/agent/fixtures/version-1-watched" run
    report '.complete and .warnings == []
        and (.ledger as $read | every($written[0].ledger | to_entries[]; $read[.key] - .value | near(0; 1e-6)))
        and $written[0].waits - [.sites[] | [.state, .function, .reason, .lock, .holder, .waker, .file]] == []' \
        --slurpfile written run/expected.txt
}

build_app() {
    cc -O2 -D_GNU_SOURCE -Din_user_mode="$1" "${@:2}" -o built "$ROOT/tests/agent/programs/accounts.c"
    cp built app
}

@test "a binary overwritten in place is still named, and builds are not averaged" {
    for flag in -Wl,--build-id -Wl,--build-id=none; do
        rm -rf run
        build_app older "$flag"
        preloaded run ./app cpu
        cp -a run first
        build_app newer "$flag" -O1
        preloaded run ./app cpu
        preloaded run ./app cpu
        report '.runs == 2 and warns("mixed_runs") and under("cpu"; "older") == []
            and (under("cpu"; "newer") | total(.seconds) | near(0.3; 0.06))'
        rm -r run app && mv first run
        report 'under("cpu"; "older") | total(.seconds) | near(0.3; 0.06)'
    done
}

@test "a sealed run is read without its binaries" {
    build_app sealed
    preloaded run ./app cpu
    shiftprof seal run
    rm -r app run/binaries
    report 'under("cpu"; "sealed") | total(.seconds) | near(0.3; 0.06)'
}

@test "a recording is private, and holds only the named variables" {
    umask 0
    scenario A_SECRET=swordfish MALLOC_ARENA_MAX=3 SHIFTPROF_LABELS=b=2,a=1 processes only_compute
    [ -z "$(find run -perm /077)" ]
    run -1 grep -rl swordfish run
    report '.provenance | .environment == "MALLOC_ARENA_MAX=3" and .labels == "a=1,b=2"'
}

@test "nothing is written through a planted link" {
    mkdir run elsewhere
    ln -s ../elsewhere run/binaries
    id=00000000000000ab
    ln -s ../elsewhere/shared "run/$id.run"
    preloaded run "$HOSTS/processes" only_compute
    run -0 preloaded '' SHIFTPROF_RUN="$id:cbf29ce484222325:$PWD/run" true
    [[ $output == *'not recording'* ]]
    [ -z "$(ls elsewhere)" ]
}

@test "another user's link is not taken for the run directory" {
    mkdir elsewhere
    ln -s elsewhere run
    chown -h 65533 run 2>/dev/null || skip 'only root can give a link away'
    run -0 preloaded run true
    [[ $output == *"another user's symbolic link"* ]]
    [ -z "$(ls elsewhere)" ]
}

@test "control characters in names do not reach the terminal" {
    scenario accounts hostile_names
    for command in report top 'export --format folded'; do
        # shellcheck disable=SC2086 # a command and its options
        shiftprof $command run >shown
        run -1 grep -c $'[\033\a]' shown
    done
    report 'any(.threads[]; .name == "a\ufffd[2Jb\ufffd")'
}

@test "where it cannot record, the program runs and one line says why" {
    run -3 --separate-stderr preloaded /proc/nowhere sh -c 'echo fine; /bin/true; exit 3'
    [ "$output" = fine ]
    [[ ${stderr:?} == 'shiftprof: not recording: cannot write to /proc/nowhere: '* ]]
    [ "$(wc -l <<<"$stderr")" = 1 ]

    run -0 sh -c 'ulimit -f 8; exec timeout -s KILL 60 env LD_PRELOAD="$0" SHIFTPROF_OUT=run true' "$AGENT"
    [[ $output == *'ulimit -f'* ]]
}

@test "only a run's first process ever writes to standard error" {
    run -0 --separate-stderr preloaded run sh -c 'rm -r run; /bin/true; /bin/echo 42 2>&1'
    [ "$output${stderr?}" = 42 ]
    run -0 shiftprof record -o run -- sh -c 'rm -r run; /bin/true; /bin/echo 42'
    [[ $output == 42* && $output != *'not recording'* ]]
}

@test "a file system that cannot map files is named as the cause" {
    can_refuse
    run -0 "$HOSTS/refusing" shared_mappings env LD_PRELOAD="$AGENT" SHIFTPROF_OUT=run true
    [[ $output == *'its file system cannot map files'* ]]
}

# fill_the_disk [LAUNCHER]...
fill_the_disk() {
    needs_namespaces
    mkdir small
    "$@" unshare -rm sh -ec '
        mount -t tmpfs -o size=256k none small
        timeout -s KILL 60 env LD_PRELOAD="$0" SHIFTPROF_OUT=small/run "$1" outgrows_its_dump
        cp -r small/run run
        cat /dev/zero >small/filler 2>/dev/null || true
        timeout -s KILL 60 env LD_PRELOAD="$0" SHIFTPROF_OUT=small/run true 2>errors' "$AGENT" "$HOSTS/endings"
    report 'warns("disk_full") and .ledger.fsync > 0'
    grep -q 'No space left' errors
}

@test "on a full disk the program runs, and the report says what was lost" {
    fill_the_disk
}

@test "so it does where MADV_POPULATE_WRITE is refused" {
    can_refuse
    fill_the_disk "$HOSTS/refusing" newer_advice
}

@test "a bad setting is reported once, and the rest apply" {
    run -0 preloaded run SHIFTPROF_HZ=fast SHIFTPROF_WRAP=none sh -c '/bin/true; /bin/true'
    [ "$output" = 'shiftprof: ignoring SHIFTPROF_HZ=fast: use a whole number from 0 to 10000' ]
    report '.provenance | .hz == "250" and .wrap == "none"'
}

@test "by default the run goes to a new directory named after the program and the time" {
    before=$(date -u +%Y%m%dT%H%M%SZ)
    preloaded '' true
    [[ $(ls) =~ ^shiftprof-true-([0-9T]{15}Z)-[0-9]+$ ]]
    [[ ! ${BASH_REMATCH[1]} < $before && ! ${BASH_REMATCH[1]} > $(date -u +%Y%m%dT%H%M%SZ) ]]
}

@test "a changed byte in the run's shared file is named as damage" {
    shiftprof record -o run true
    local file=(run/*.run) at
    cp "${file[0]}" saved
    for at in 9 18 26 37; do
        cp saved "${file[0]}"
        printf '\x40' | dd of="${file[0]}" bs=1 seek=$at conv=notrunc status=none
        report 'warns("damaged") and (warns("unrecorded") | not) and .elapsed_s < 60'
    done
}

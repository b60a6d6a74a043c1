load common

# reads_as FILE EXPECTED [OPTION]...
reads_as() {
    diff <(shiftprof export "${@:3}" "$1") <(printf '%s\n' "$2")
}

# refused FILE CAUSE [OPTION]...: with one line that names the file.
refused() {
    run -2 shiftprof export "${@:3}" "$1"
    [[ ${#lines[@]} == 1 && $output == *"$1"*"$2"* ]]
}

CLEAN=$'serve;Table<a, b>::find(int) const 40\nserve;café 2'

@test "folded stacks read alike however they were saved" {
    local forms=(
        "sed s/$/\\r/" "sed s/$/\\r\\r/" "tr \\n \\r" "head -c -1" "sed 1s/^/\\xef\\xbb\\xbf/"
        "sed s/^/\\xef\\xbb\\xbf/" "sed s/$/\\x20\\t/" "sed s/^/\\x20\\x20/" "sed G" "tac"
        "sed s/.40/\\t40.0/" "sed s/.40/\\xc2\\xa04e1/" 'sed s/.*/"&"/' "sed s/;/\\x20;;/"
        "iconv -t UTF-16" "gzip"
        'sed 1i#\x20from\x20host\x2012' 'sed 1i//\x20a;b\x203' "sed \$a\\\\x1a"
    )
    set -f
    for form in "${forms[@]}"; do
        $form <<<"$CLEAN" >saved
        run -0 shiftprof export saved
        [[ $output == "$CLEAN" ]] || { echo "after: $form" && false; }
    done
}

@test "a byte-order mark names the encoding, and any other but UTF-8 is told" {
    { printf '\xfe\xff' && iconv -t UTF-16BE <<<"$CLEAN"; } >marked
    reads_as marked "$CLEAN"
    iconv -t UTF-16LE <<<"$CLEAN" >unmarked
    run -2 shiftprof export unmarked
    [[ $output == *UTF-8* ]]
    iconv -t WINDOWS-1252 <<<"$CLEAN" >western
    run -0 shiftprof export western
    [[ $output == *'western is not UTF-8, from line 2'* && $output == *'serve;caf� 2'* ]]
}

@test "a pipe, standard input and joined gzip streams are read" {
    reads_as <(echo "$CLEAN") "$CLEAN"
    [[ $(shiftprof export - <<<"$CLEAN") == "$CLEAN" ]]
    { gzip <<<'a 1' && gzip <<<'a 2'; } >joined
    reads_as joined 'a 3'
}

@test "fractions add up before they are rounded, and a loss is told" {
    printf 'a 0.5\na 0.5\n#<Class:B>;c 2\n' >stacks
    reads_as stacks $'#<Class:B>;c 2\na 1'
    echo 'a 0.25' >seconds
    run -0 shiftprof export seconds
    [[ $output == *"--unit"* ]]
    reads_as seconds 'a 250000' --unit s
}

@test "junk lines are counted, and a doubtful weight is refused by line" {
    printf 'Stacks of Monday\na;b 1\na;c 2\na;d\n' >junk
    run -0 shiftprof export junk
    [[ $output == *"Skipped 2 lines of junk"*"line 1"* ]]
    for weight in 1,234 12ms 5% NaN inf 1e999 0x10; do
        printf 'a;b 1\na;c %s\n' "$weight" >doubtful
        refused doubtful "line 2: cannot tell what the weight '$weight' means"
    done
}

@test "folded weights count as samples only if the user says so" {
    echo 'a 1000' >before
    echo 'a 9000' >after
    shiftprof top --json before after | holds '.functions[0].self.within_noise == null'
    shiftprof top --json --unit samples before after | holds '.functions[0].self.within_noise == false'
}

@test "two columns are a diff, never a name that ends in a number" {
    printf 'a;b 1 5\na;c 2 0\n' >two
    refused two "line 1: there are two columns"
    reads_as two 'a;b 5' --column b
    reads_as two 'a;b 1 5' --column last
    shiftprof top --json two | holds '.functions[0] | .function == "b" and .self.change == 4'
    printf 'pool;worker 1 5\npool;main 2\n' >one
    shiftprof top --json one | holds '.functions[0].function == "worker 1"'
}

@test "files of other kinds are refused with what to do" {
    printf '\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0' >legacy
    refused legacy "gperftools CPU profile. Convert it with: go tool pprof -proto"
    printf 'PERFILE2\0' >perf.data
    refused perf.data "perf script -i"
    echo '{"profiles": []}' >json
    refused json JSON
    printf 'name,count\nparse,12\n' >table
    refused table "line 1"
    printf 'XXXXXXXX\1\0\0\0' >unknown
    refused unknown "is not a dump"
    echo '# only a comment' >comment
    refused comment "no samples"
    touch empty
    refused empty "is empty"
    refused missing "No such file"
    gzip <<<"$CLEAN" | head -c 30 >short.gz
    refused short.gz "cut short"
}

@test "sizes and depths past the limits are refused" {
    head -c 1M /dev/zero | gzip >mebibyte.gz
    for _ in {1..257}; do echo mebibyte.gz; done | xargs cat >bomb.gz
    refused bomb.gz "more than 256 MiB"
    truncate -s 1025M huge
    refused huge "larger than 1024 MiB"
    { printf 'f;%.0s' {1..10000} && echo 'f 1'; } >deep
    refused deep "line 1: a stack is deeper than the limit of 10,000"
    { echo 'a 1' && head -c 5M /dev/zero | tr '\0' x; } >long
    refused long "line 2: it is longer than the limit"
}

@test "control characters never reach the terminal" {
    printf 'main;\033]0;title\a 3\nbad\033[2J\nmain 1\n' >stacks
    for command in export top 'peek main' 'list main'; do
        # shellcheck disable=SC2086
        run -0 shiftprof $command stacks
        [[ $output == *main* && $output != *$'\033'* ]]
    done
}

# sample HEADER: with the call chain that CHAIN is the folded form of.
sample() {
    printf '%s\n' "$1"
    printf '\t%16s %s\n' 11a0 'Map<int, (X)1>::at(int) const+0x1c (/opt/my app (v2)/a.out (deleted))' \
        1250 '_ZN2db3putEi.isra.0+0x8 (/opt/a.out)' 7f00 '[unknown] (/lib/libz.so.1)' 1300 'main (/opt/a.out)'
    echo
}
CHAIN='main;[libz];db::put;Map::at'

@test "perf script: every column is optional" {
    while IFS='|' read -r header expected; do
        { sample "$header" && sample "$header"; } >script
        reads_as script "${expected% *};$CHAIN ${expected##* }" --by thread
    done <<'EOF'
Web Content (2)  12/13 [001] 5.000001:     250000 cpu-clock:ppp: |Web Content (2) 500
pg: writer 7 13 U 5.000001:        900 cycles:u: |pg: writer 7 1800
app    13 5.000001: cpu-clock: |app 2
app    13 5.000001:        900 |app 1800
app    13     250000 task-clock: |app 500
app    13 cycles: |app 2
#1 worker    13 5.000001: cpu-clock: |#1 worker 2
# pool    13 cycles: |# pool 2
gc 1.5: old    13 5.000001: cpu-clock: |gc 1.5: old 2
io 1 of: 4    13 cycles: |io 1 of: 4 2
Warning: x    13 5.000001: cycles: |Warning: x 2
app    13 |app 2
    250000 cpu-clock: |[no thread] 500
|[no thread] 2
app 13 [000] 5.000001: sched:sched_switch: prev_comm=app prev_pid=13 ==> next_prio=120|app 2
EOF
}

@test "perf script: without call graphs the frame is on the event's line" {
    printf '%16s %5d 5.%06d: %10d cpu-clock:  %16s %s\n' dd 7 1 1000 401136 'add+0x6 (/bin/dd)' \
        dd 7 2 3000 ffffffff81000000 'clear_page+0x1 ([kernel.kallsyms])' >script
    reads_as script $'add 1\nclear_page 3'
    printf '%16s  %16s %s\n' dd 401136 add >script
    reads_as script 'dd;add 1' --by thread
}

@test "perf script reads alike however it was saved" {
    { sample 'app 13 5.1: 1000 cpu-clock: ' && sample 'app 13 5.2: 2000 cpu-clock: '; } >clean
    local forms=(
        "sed s/$/\\r/" expand "sed s/^\\s*//" "sed /^$/d" "sed G" "head -c -2" "iconv -t UTF-16" gzip
        'sed 1i#\x20cmdline\x20:\x20perf' 'sed 1iWarning:' 'sed 1iapp\x2013\x205.0:\x20PERF_RECORD_COMM:\x20a'
    )
    set -f
    for form in "${forms[@]}"; do
        $form <clean >saved
        reads_as saved "$CHAIN 3" || { echo "after: $form" && false; }
    done
}

@test "perf script: different events are never added" {
    { sample 'app 13 5.1: 7 page-faults: ' && sample 'app 13 5.2: 2000 cpu-clock: '; } >script
    run -0 shiftprof export script
    [[ ${lines[0]} == *"second event from line 7"* && ${lines[1]} == "$CHAIN 2" ]]
    reads_as script "$CHAIN 7" --column page-faults
    refused script "It has: page-faults, cpu-clock" --column cycles
    { sample 'app 13 5.1: 7 cycles: ' && sample 'app 13 5.2: cycles: '; } >mixed
    refused mixed "line 7: this sample has no period"
}

@test "perf script: one event on two kinds of core is read whole" {
    for cores in 'cpu_atom cpu_core' 'armv8_cortex_a55 armv8_cortex_a76'; do
        { sample "app 13 5.1: 7 ${cores% *}/cycles/P: " && sample "app 13 5.2: 20 ${cores#* }/cycles/P: "; } >script
        run -0 shiftprof export script
        [[ $output == "$CHAIN 27" ]]
        reads_as script "$CHAIN 27" --column cycles
        reads_as script "$CHAIN 20" --column "${cores#* }/cycles/P"
    done
}

@test "perf script: without times, frames still need no indentation" {
    { sample 'app 13 cycles: ' && sample 'app 13 cycles: '; } | sed 's/^\s*//' >script
    reads_as script "$CHAIN 2"
}

@test "what differs between builds or runs is no part of an imported name" {
    for n in 1 2; do
        printf '%s 500\n' "main (app.py:$n);parse (app.py:1$n)" "Cache<$n>::put(int)" \
            "app::run::h000000000000000$n" "P\$\$Lambda\$$n/0x0000000$n.run_[j]" >"folded$n"
        printf 'node 1 5.1: 1 cycles:\n\t 1%s\n\t 2%s\n' "$n [unknown] (/tmp/perf-$n.map)" \
            "$n JS:*parse /app.js:$n:1 (/tmp/perf-$n.map)" >"script$n"
    done
    # shellcheck disable=SC2016 # Java's dollars
    diff <(shiftprof export folded1 folded2) <(printf '%s 500 500\n' Cache::put 'P$$Lambda.run' app::run 'main;parse')
    [[ $(shiftprof export script1 script2) == 'parse;[jit] 1 1' ]]
    shiftprof list --json parse folded2 | holds '.functions[0].lines[0] | .file == "app.py" and .line == 12'
}

@test "a function can be asked for as a debugger prints it" {
    printf 'main;Codec::decode 3\nmain;other 1\n' >stacks
    shiftprof peek --json 'Codec<int>::decode(char*)' stacks | holds '[.functions[].function] == ["Codec::decode"]'
    reads_as stacks 'main;Codec::decode 3' --focus 'Codec<int>::decode'
}

@test "perf script: source lines and inlined frames are kept" {
    printf '%s\n' 'app 13 5.1: 1000 cpu-clock: ' $'\t 11a0 lex+0x1' '  lex.h:7 (inlined)' \
        $'\t 11a0 main+0x1 (/opt/app)' '  main.c:20' >script
    shiftprof list --json lex script | holds '.functions[0].lines[0] | .file == "lex.h" and .line == 7'
    reads_as script 'app 1' --by module
    reads_as script 'main 1' --hide '\.h$'
}

@test "an imported file says what it cannot show" {
    echo "$CLEAN" >stacks
    shiftprof top --json stacks |
        holds '.warnings[0] | .code == "imported" and (.message | test("locks.*no sample counts"))'
    refused stacks "no ranges" --range 1s..2s
}

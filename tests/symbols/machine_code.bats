#!/usr/bin/env bats
# Stripped code, stubs, tail calls and the system's own modules.
load fixtures

# after_call OBJDUMP CALLER CALLEE: the last byte of that call in app.
after_call() {
    local next
    next=$("$1" -d --no-show-raw-insn --disassemble="$2" app | grep -A1 "<$3>\$" | tail -n 1)
    echo $((0x$(tr -d ' ' <<<"${next%%:*}") - 1))
}

# stub_of OBJDUMP SYMBOL
stub_of() {
    "$1" -d app | awk -v label="<$2@plt>:" '$2 == label { print "0x" $1 }'
}

names_are() {
    # shellcheck disable=SC2016
    holds '[.frames[].function] | join(" ") == $names' --arg names "$1"
}

# check_tail_calls PREFIX SUFFIX FLAG...: with PREFIXgcc; calls go to a symbol with that suffix.
check_tail_calls() {
    "$1"gcc -O2 -Wl,--build-id "${@:3}" -o app "$PROGRAMS/tail.c"
    call=$(after_call "$1"objdump caller "jumper$2")
    { module app; echo "tail $call $(address_of leaf)"; } | ask | names_are jumper
    { module app; echo "tail $call 0"; } | ask | names_are jumper
    { module app; echo "tail $call $(address_of jumper)"; } | ask | names_are ''
    { module app; echo "tail $((call + 4)) 0"; } | ask | names_are ''
    if [ -n "$2" ]; then
        stub=$(stub_of "$1"objdump jumper)
        { module app; echo "tail $call $stub"; } | ask | names_are ''
        { module app; echo "frame $stub"; echo "frame $((stub + 9))"; } | ask |
            holds '[.frames[] | [.function, .runtime]] | unique == [["jumper@plt", true]]'
    fi
}

@test "a function that left by a tail call is put back" {
    check_tail_calls '' ''
    check_tail_calls '' '' -g -no-pie
}

@test "so is one that a library called through its PLT" {
    check_tail_calls '' @plt -shared -fPIC
    check_tail_calls '' @plt -shared -fPIC -fuse-ld=lld
    if [ "$(uname -m)" = x86_64 ]; then
        check_tail_calls '' @plt -shared -fPIC -fcf-protection -Wl,-z,ibtplt
    fi
}

@test "aarch64 calls and stubs are read on any machine" {
    needs aarch64-linux-gnu-gcc
    check_tail_calls aarch64-linux-gnu- ''
    check_tail_calls aarch64-linux-gnu- @plt -shared -fPIC
}

@test "a stripped function is named by its start, never after its neighbour" {
    build gcc nested.c -O0 -rdynamic
    outer=$(address_of outer)
    strip app
    observe
    name=$(printf 'app+%#x' "$outer")
    ask <questions | holds "[.frames[-2:][].function] == [\"main\", \"$name\"]"
    { module app; echo "frame $outer"; echo "frame $((outer + 5))"; } | ask | names_are "$name $name"
}

@test "with no unwind table either, the address is the name" {
    build gcc nested.c -O0 -fno-asynchronous-unwind-tables -fno-unwind-tables
    inside=$(($(address_of outer) + 5))
    strip app
    { module app; echo "frame $inside"; } | ask | names_are "$(printf 'app+%#x' "$inside")"
}

@test "libc's functions go by their public names, and are the runtime" {
    libc=$(gcc -print-file-name=libc.so.6)
    for name in malloc free fork; do
        address=$(nm -D "$libc" | awk -v name="$name" '$3 ~ "^" name "@@" { print "0x" $1 }')
        { module "$libc"; echo "frame $address"; } | ask |
            holds "[.frames[] | [.function, .runtime]] == [[\"$name\", true]]"
    done
}

@test "a fortified call is blamed on its caller" {
    printf '#include <string.h>\nvoid copy(char *to, char *from, long n) { memcpy(to, from, n); *to = 1; }' |
        gcc -O2 -g -D_FORTIFY_SOURCE=2 -shared -fPIC -Wl,--build-id -o app -x c -
    { module app; echo "frame $(after_call objdump copy memcpy@plt)"; } | ask |
        holds '.own == "copy" and .frames[-1].function == "memcpy"'
}

@test "the agent is one frame, and needs no file" {
    printf 'module /gone/libshiftprof.so abcd abcd\nframe 1\nframe 2\ntail 1 0\n' | ask |
        holds '[.frames[] | [.function, .runtime]] == [["[shiftprof]", true]] and .warnings == []'
}

@test "the vdso is named only on the kernel that was recorded" {
    python3 - <<'END' >vdso
import ctypes, sys
line = next(line for line in open("/proc/self/maps") if "[vdso]" in line)
start, end = (int(part, 16) for part in line.split()[0].split("-"))
sys.stdout.buffer.write(ctypes.string_at(start, end - start))
END
    key=$(key_of vdso)
    [[ $key != *-* ]] || skip 'this vdso has no build id'
    address=$(nm -D vdso | awk '/clock_gettime/ { print "0x" $1; exit }')
    printf 'module [vdso] %s %s\nframe %s\n' "$key" "$key" "$address" | ask |
        holds '.frames[0] | .runtime and (.function | endswith("clock_gettime"))'
    printf 'module [vdso] abcd abcd\nframe %s\n' "$address" | ask |
        holds '.own == "[vdso]" and .warnings == []'
}

#!/usr/bin/env bats
# What the agent's library exports, and what its code may call.
load common

@test "it exports the wrapper table and nothing else" {
    {
        printf '#define NAME(kind, name) name\n#define BY_SYSCALL(kind, name)\n#include "libc/names.h"\n' | cc -E -P -I"$ROOT/agent" -I"$ROOT/include" - | xargs -n1
        printf '%s\n' shiftprof_agent_v1 __asan_default_options
    } | sort >expected
    nm -D --defined-only "$AGENT" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort -u >exported
    diff expected exported
}

@test "it needs nothing but glibc 2.28, is bound at load, and has little thread-local data" {
    needed=$(readelf -d "$AGENT" | awk '/NEEDED/ && !/ld-linux/ { print $NF }' | sort | xargs)
    [ "$needed" = '[libc.so.6] [libdl.so.2] [libpthread.so.0]' ]
    newest=$(nm -D --undefined-only "$AGENT" | sed -n 's/.*@GLIBC_2\.\([0-9]*\).*/\1/p' | sort -n | tail -n 1)
    ((newest > 0 && newest <= 28))
    readelf -d "$AGENT" | grep -q BIND_NOW
    (($(readelf -lW "$AGENT" | awk '$1 == "TLS" { print $6 }') <= 160))
}

# Prints "INCLUDER INCLUDED" for each include in agent/, as FOLDER/NAME without the suffix.
includes() {
    (cd "$ROOT/agent" && grep -r '^#include "' --include='*.[ch]' -- *) |
        sed -E 's/^([^.]*)\..:#include "([^.]*)\.h"/\1 \2/'
}

@test "no folders, and no files, include each other in a cycle" {
    includes >files
    sed -E 's,/[a-z0-9_]*,,g' files >folders
    grep -qx 'wrap lifecycle' folders
    tsort files >/dev/null
    tsort folders >/dev/null
}

# The linker keeps only what can be reached from the roots, and lists what that leaves undefined.
calls_reachable_from() {
    cp -r "$BUILD/agent" objects
    for object in lifecycle/recording wrap/openmp wrap/dilated; do
        objcopy --remove-section='.init_array*' objects/$object.o
    done
    # shellcheck disable=SC2046 # a list of paths; objects of files that are gone may be left over
    ld -r --gc-sections "${@/#/--require-defined=}" -o reached.o $(cd "$ROOT/agent" &&
        printf '%s\n' */*.c | awk -v arch="arch/$(uname -m).c" '!/^arch/ || $0 == arch' | sed 's,\(.*\)c$,objects/\1o,')
    readelf -rW reached.o | awk '/^Relocation section/ { code = $3 ~ /\.text/ } code { print $5 }' | sort -u >used
    nm -u reached.o | awk '{ print $2 }' | sort | comm -12 - used | sed 's/@.*//'
}

@test "code that runs in signal handlers and wrappers calls only what is safe there" {
    # Also safe: the vdso's clock, _dl_find_object and libunwind, which are called by pointer.
    # dlsym and dlvsym are reached only by a wrapper that runs before the constructor.
    cat >allowed <<'LIST'
LZ4_compress_fast_extState _GLOBAL_OFFSET_TABLE_ __errno_location __popcountdi2 __stack_chk_fail
__stack_chk_guard bcmp _r_debug dlsym dlvsym getauxval memchr memcmp memcpy
memmove memset pthread_self pthread_setspecific sigaddset sigdelset sigismember strchr strchrnul
strcmp strcspn strlen strncmp strnlen strrchr strspn strstr __libc_stack_end
LIST
    calls_reachable_from sigprof_install sampler_tick enter_agent_slowly timed_calls_begin \
        timed_calls_end timed_calls_note_release allocator_begin_probe allocator_end_probe \
        recording_finish >called
    grep -qx LZ4_compress_fast_extState called
    run -1 grep -vxFf <(xargs -n1 <allowed) <(grep -v ^__aarch64_ called)
}

#!/usr/bin/env bats
# The same source must give the same names, whatever compiled it.
load fixtures

@test "inlined C functions have their lines, with each compiler, level and DWARF version" {
    for compiler in gcc clang; do
        for flags in '-O0 -g' '-O2 -gdwarf-4' '-O3 -gdwarf-5' '-O2 -g -no-pie' '-Os -g -gz'; do
            echo "$compiler $flags"
            # shellcheck disable=SC2086
            build "$compiler" nested.c $flags
            observe
            has_inlined_frames
        done
    done
}

@test "link-time optimisation and lld's layout change nothing" {
    build gcc nested.c -O2 -g -flto
    observe
    has_inlined_frames
    build clang nested.c -O2 -g -flto -fuse-ld=lld -ffunction-sections -Wl,--gc-sections
    observe
    has_inlined_frames
}

@test "without debug information the symbol is used, less the compiler's suffix" {
    build gcc nested.c -O3
    nm app | grep 'outer\.constprop'
    observe
    ask <questions | own_path_is 'main outer'
}

@test "variables are named, with an offset when inside one" {
    build gcc nested.c -O2
    observe
    echo "variable $(address_of main)" >>questions
    ask <questions | holds '.answers == ["counter", "table+0x8", "calls", null]'
}

@test "C++ names do not depend on inlining, and the library's frames are the runtime's" {
    for compiler in g++ clang++; do
        for flags in -O0 -O2; do
            echo "$compiler $flags"
            build "$compiler" classes.cc -g -pthread "$flags"
            observe
            ask <questions >answers
            jq '.frames[].function |= sub("#\\d"; "")' answers |
                own_path_is 'core::serve::{lambda} core::Cache::insert core::Cache::operator<<'
            [ "$compiler" = clang++ ] || grep -F 'core::serve::{lambda#2}' answers
            holds '.answers == ["core::Registry::lock", "core::serve::once"]' <answers
            holds 'any(.frames[]; .function == "std::_Function_handler::_M_invoke")' <answers
        done
    done
}

@test "a lambda that only the library's invoker holds is not taken for the runtime" {
    build g++ classes.cc -O2 -pthread
    observe
    ask <questions | own_path_is 'core::serve::{lambda#2} core::Cache::insert'
}

@test "Rust names have no hashes or generic arguments, and std is the runtime" {
    needs rustc
    gcc -D_GNU_SOURCE -fPIC -c "$PROGRAMS/here.c"
    for mangling in '' -Csymbol-mangling-version=v0; do
        rustc -g -O $mangling -Clink-arg=here.o -Clink-arg=-lc -o app "$PROGRAMS/generics.rs"
        observe
        ask <questions |
            own_path_is 'main generics::main generics::walk <generics::Tree as generics::Visit>::visit'
    done
}

@test "the compiler is known, with its flags if there is debug information" {
    build gcc nested.c -O2 -g
    { module app; echo compiler; echo go; } | ask |
        holds '(.answers[0] | test("^GNU C.* -O2")) and .answers[1] == null'
    build clang nested.c
    { module app; echo compiler; } | ask | holds '.answers[0] | contains("clang version")'
}

@test "a program that Go linked is recognised" {
    needs go
    printf 'package main\nfunc main() {}\n' >main.go
    GOCACHE=$PWD/cache GOFLAGS='' go build -o app main.go
    { module app; echo go; echo "frame $(address_of main.main)"; } | ask |
        holds '.answers == ["go"] and .own == "main.main"'
}

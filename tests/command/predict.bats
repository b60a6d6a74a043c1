load common

folded() {
    printf 'main;parse 30\nmain;store 60\nmain;Row::operator= 10\n' >stacks.txt
}

@test "predict on another profiler's file is plain Amdahl, and says so" {
    folded
    shiftprof predict --json --faster parse=50 --faster 'operator==100%' stacks.txt |
        holds '(.change + 0.25 | fabs) < 1e-6 and .limit == null and .bounds[0].code == "imported"'
    run -0 shiftprof predict --faster parse=50 stacks.txt
    [[ $output == *"at best 15% less time"* && $output == *"Only a bound"* ]]
}

@test "predict without --faster ranks functions" {
    folded
    shiftprof predict --json stacks.txt |
        holds '[.functions[].function] == ["store", "parse", "Row::operator="]'
    run -0 shiftprof predict stacks.txt
    [[ ${lines[0]} == "Start with store"* ]]
}

@test "predict refuses a speedup that it cannot read" {
    folded
    for speedup in parse parse= =50 parse=2x parse=101 parse=-1 parse=nan; do
        run -2 shiftprof predict --faster "$speedup" stacks.txt
        [[ $output == *"--faster $speedup"* ]]
    done
    run -2 shiftprof predict --faster parse=10 --faster parse=20 stacks.txt
    [[ $output == *twice* ]]
}

@test "predict suggests the function that was meant" {
    folded
    run -2 shiftprof predict --faster prase=50 stacks.txt
    [[ $output == *"Did you mean 'parse'?"* ]]
}

@test "predict refuses a filter that hides time" {
    folded
    run -2 shiftprof predict --focus parse stacks.txt
    [[ $output == *"--range"* ]]
}

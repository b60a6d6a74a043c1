# Two recordings, and profiles from other tools.
load service
record_service before pps
record_service after pss
printf 'main;parse 900\nmain;store 100\n' >old.folded
printf 'main;parse 100\nmain;store 100\n' >new.folded
printf 'app 7 %s\n\t 11a0 %s (/opt/app)\n\n' '5.1: 9000 cycles:' parse '5.2: 40 cache-misses:' store >perf.txt
shiftprof export -o cpu.pb.gz --state cpu before

# The page's one use of Go is left out where that is not installed.
if command -v go >/dev/null; then
    export HOME=$PWD GOTOOLCHAIN=local GOPROXY=off
else
    sed -i '/^go tool /d' examples/*.sh
fi

#!/usr/bin/env bats
# Real programs give the same output and exit status under the agent, and a useful profile.
# shellcheck disable=SC2016 # jq's and the inner shells' variables
load common

teardown() {
    [ -z "${server:-}" ] || kill -KILL "$server" 2>/dev/null || true
    [ -z "${shared:-}" ] || rm -rf "$shared"
}

same_under_agent() {
    local bare=0 profiled=0
    timeout -s KILL 120 "$@" >bare 2>&1 || bare=$?
    preloaded run "$@" >profiled 2>&1 || profiled=$?
    diff bare profiled
    [ "$bare" = "$profiled" ] && [ -s bare ]
}

until_it_works() {
    for _ in $(seq 600); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.1
    done
    "$@"
}

@test "a bash pipeline" {
    same_under_agent bash -c 'trap "echo bye" EXIT; seq 300000 | sort -r | (head -n 2; cat >/dev/null); exit 5'
    report '.complete and any(.sites[]; .state == "io" and .file == "[pipe]")
        and any(.threads[]; .process == "sort" and .ledger.cpu > 0)'
}

@test "make -j with gcc" {
    for name in a b c; do echo "int $name(int x) { return x * 3; }" >$name.c; done
    printf 'all: a.o b.o c.o\n\t@cksum $^\n' >Makefile
    same_under_agent make -sB -j3 CC=gcc
    report '.complete and .runs == 1 and ([.threads[] | select(.process == "cc1")] | length == 3)'
}

@test "git" {
    seq 20000 >numbers
    same_under_agent sh -ec 'rm -rf .git; git init -q . 2>/dev/null; git add numbers; git write-tree; git repack -adq'
    report '.complete and any(.sites[]; .state == "io" and .file == "numbers")'
}

@test "python3, with threads and a subprocess" {
    same_under_agent python3 -c '
import concurrent.futures, lzma, subprocess
with concurrent.futures.ThreadPoolExecutor(3) as pool:
    print(sum(pool.map(lambda n: sum(i * i for i in range(n)), [700000] * 3)))
print(subprocess.run(["echo", "child"], capture_output=True).stdout, len(lzma.compress(b"x")))'
    report 'under("cpu"; "_PyEval_EvalFrameDefault") | total(.seconds) > 0.03'
}

@test "perl, with threads and a fork" {
    needs perl
    same_under_agent perl -Mthreads -e '$| = 1;
        print $_->join, "\n" for map { threads->create(sub { my %h; $h{$_ % 9999} .= "x" for 1 .. 1e6; scalar keys %h }) } 1, 2;
        fork or exit 3; wait; print $? >> 8, "\n"'
    report 'under("cpu"; "Perl_runops_standard") | total(.seconds) > 0.03'
}

@test "node, with names for compiled JavaScript" {
    needs node
    echo 'function churn(n) { let x = 1; for (let i = 0; i < n; i++) x = (x * 31 + i) % 1000003; return x; }
        console.log(churn(3e7)); require("fs").writeFileSync("pid", `${process.pid}`);' >churn.js
    same_under_agent node churn.js
    rm -r run
    preloaded run node --perf-basic-prof churn.js
    shiftprof seal run
    rm "/tmp/perf-$(cat pid).map"
    report '[.sites[] | select(any(.stack[]; test("churn")))] | total(.seconds) > 0.03'
}

@test "java, with names for compiled methods" {
    needs javac
    cat >Churn.java <<'JAVA'
class Churn {
    static long churn() { long x = 1; for (int i = 0; i < 1000000; i++) x = (x * 31 + i) % 1000003; return x; }
    public static void main(String[] arguments) throws Exception {
        long sum = 0;
        for (int i = 0; i < 80; i++) sum += churn();
        try { arguments = null; sum += arguments.length; } catch (NullPointerException expected) { System.gc(); }
        System.out.println(sum);
        java.nio.file.Files.writeString(java.nio.file.Path.of("pid"), "" + ProcessHandle.current().pid());
    }
}
JAVA
    javac Churn.java
    same_under_agent java Churn
    rm -r run
    preloaded run java -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit Churn
    shiftprof seal run
    rm "/tmp/perf-$(cat pid).map"
    report '[.sites[] | select(any(.stack[]; test("Churn")))] | total(.seconds) > 0.03'
}

@test "a Rust program, with its futex waits" {
    needs rustc
    cat >queue.rs <<'RUST'
#[inline(never)]
fn receive(queue: std::sync::mpsc::Receiver<u32>) -> u32 { queue.iter().sum() }
fn main() {
    let (sender, queue) = std::sync::mpsc::channel();
    std::thread::spawn(move || for n in 0..5 {
        std::thread::sleep(std::time::Duration::from_millis(40));
        sender.send(n).unwrap();
    });
    println!("{}", receive(queue));
}
RUST
    rustc -O -g queue.rs
    same_under_agent ./queue
    report '[.sites[] | select(.state == "wait" and .function == "queue::receive")] | total(.seconds) > 0.04'
}

@test "a cgo program is unharmed, and the report explains what it cannot see" {
    needs go
    cat >main.go <<'GO'
package main

// static long spin(long n) { volatile long x = 0; while (n--) x++; return x; }
import "C"
import ("fmt"; "io"; "runtime/pprof")

func main() {
	pprof.StartCPUProfile(io.Discard)
	results := make(chan int)
	for i := 0; i < 4; i++ {
		go func() {
			sum := 0
			for n := 0; n < 300; n++ {
				sum += int(C.spin(50000)) + len(fmt.Sprint(make([]int, 1000)))
			}
			results <- sum
		}()
	}
	fmt.Println(<-results + <-results + <-results + <-results)
	pprof.StopCPUProfile()
}
GO
    GOCACHE=$BUILD/go-cache GOFLAGS=-buildvcs=false GOPROXY=off CGO_ENABLED=1 go build -o mixed main.go
    same_under_agent ./mixed
    report 'any(.warnings[]; .message | test("Go program"))'
}

@test "sqlite3" {
    needs sqlite3
    same_under_agent sqlite3 db 'DROP TABLE IF EXISTS t; CREATE TABLE t(x); INSERT INTO t VALUES(7); SELECT * FROM t'
    report 'any(under("fsync"; "sqlite3_step")[]; .file == "db-journal")'
}

@test "redis, on jemalloc, with a background save" {
    needs redis-server
    preloaded run redis-server --port 0 --unixsocket socket --pidfile pid --appendonly yes \
        --appendfsync always >log 3>&- &
    until_it_works redis-cli -s socket ping
    server=$(cat pid)
    [ "$(redis-cli -s socket -r 50 incr counter | tail -n 1)" = 50 ]
    redis-cli -s socket bgsave
    until_it_works test -s dump.rdb
    redis-cli -s socket shutdown
    wait "$!"
    report '(under("fsync"; "flushAppendOnlyFile") | total(.calls) >= 50) and .allocations > 1000
        and ([.threads[].pid] | unique | length >= 2)'
}

@test "memcached" {
    needs memcached
    preloaded run memcached -u "$(id -un)" -s socket -P "$PWD/pid" -t 2 3>&- &
    until_it_works test -s pid
    server=$(cat pid)
    python3 -c '
import socket
with socket.socket(socket.AF_UNIX) as connection:
    connection.connect("socket")
    for _ in range(100):
        connection.sendall(b"set key 0 0 1\r\nx\r\n")
        assert connection.recv(100) == b"STORED\r\n"'
    kill "$server"
    wait "$!"
    report '.complete and ([.sites[] | select(.file == "[socket]")] | total(.calls) >= 200)'
}

@test "PostgreSQL under pgbench is read as one run" {
    programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | tail -n 1)
    needs "$programs/pgbench"
    shared=$(mktemp -d)
    cp "$AGENT" "$shared"
    as_user=()
    if [ "$(id -u)" = 0 ]; then
        chown 65534 "$shared"
        as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    fi
    (cd "$shared" && PATH=$programs:$PATH PGHOST=$shared timeout -s KILL 300 "${as_user[@]}" sh -ec '
        initdb --no-sync -D data
        LD_PRELOAD=$PWD/libshiftprof.so SHIFTPROF_OUT=run postgres -D data -k "$PWD" -h "" &
        trap "kill -INT $!; wait $!" EXIT
        until pg_isready -q -d postgres; do sleep 0.1; done
        pgbench -i -q postgres
        pgbench -c 4 -t 50 postgres') >log 2>&1 3>&-
    grep -q 'processed: 200/200' log
    cp -r "$shared/run" run
    report '.runs == 1 and .complete and ([.threads[].pid] | unique | length >= 10)
        and (under("fsync"; "XLogFlush") | total(.calls) >= 50)'
}

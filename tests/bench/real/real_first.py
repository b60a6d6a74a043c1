"""The cases that the rules were worked out on."""

from real_case import (
    NGINX,
    NGINX_READY,
    NGINX_RUN,
    REDIS,
    REDIS_READY,
    SAME_CPU,
    SOURCES,
    WORDS,
    Case,
    fewer,
    more,
)

INSERTS = """seq 200 | sed 's/.*/INSERT INTO t VALUES(&);/' >rows
{ echo 'CREATE TABLE t(n);'; cat rows; } >each.sql
{ echo 'CREATE TABLE t(n); BEGIN;'; cat rows; echo 'COMMIT;'; } >batch.sql"""
LOOKUPS = """sqlite3 plain.db 'CREATE TABLE t AS SELECT value n FROM generate_series(1, 30000)'
cp plain.db indexed.db; sqlite3 indexed.db 'CREATE INDEX i ON t(n)'
seq 150 | sed 's/.*/SELECT n FROM t WHERE n = &;/' >queries"""
PRINT = "python3 -c 'for i in range(100000): print(i, flush=%s)' >out"
JSON = "python3 -c 'import json; [json.dumps(list(range(500))) for _ in range(4000)]'"
ROCKS = (
    "db_bench --db=rocks --num=2000 --benchmarks=readrandom --use_existing_db --readonly"
    " --reads=200000 --threads=2 --cache_size=67108864 --cache_numshardbits=%d"
)
RUST = """echo 'use std::collections::BTreeMap;
pub fn f(v: &mut Vec<String>) -> usize { v.sort();
v.iter().cloned().zip(0..).collect::<BTreeMap<String, u32>>().len() }' >lib.rs"""
GREP_EACH = r"find files -type f -exec grep -q text {} \;"

CASES = [
    Case("sqlite3, one transaction", "sqlite3 db '.read each.sql'", "sqlite3 db '.read batch.sql'",
         "saving", "faster", "sync", "thread unknown", fewer("fdatasync,fsync"), INSERTS,
         "rm -f db"),
    Case("sqlite3, an index", "sqlite3 plain.db '.read queries'",
         "sqlite3 indexed.db '.read queries'",
         "saving", "faster", "sqlite3(Vdbe|Btree|_step)", "thread unknown", fewer("cpu"), LOOKUPS),
    Case("xz, a higher level", "xz -1 -T1 -kf words", "xz -6 -T1 -kf words",
         "cost", "slower", "lzma", "thread", more("cpu"), WORDS % 90000),
    Case("xz, two threads", "xz -3 -T1 --block-size=100000 -kf words",
         "xz -3 -T2 --block-size=100000 -kf words",
         "parallelism", "faster", "More", "cpus thread", more("parallelism", 1.4), WORDS % 300000),
    Case("make -j2", "make -B -j1 part1.o part2.o part3.o part4.o",
         "make -B -j2 part1.o part2.o part3.o part4.o",
         "parallelism", "faster", "More", "cpus thread", more("parallelism", 1.4),
         SOURCES % (4, 50)),
    Case("gcc -O2", "gcc -O0 -c part1.c", "gcc -O2 -c part1.c",
         "cost", "slower", "CPU time", "thread", more("cpu"), SOURCES % (1, 60)),
    Case("find, one grep for all", GREP_EACH, "find files -type f -exec grep -q text {} +",
         "saving", "faster", "processes", "thread unknown", fewer("execve"),
         "mkdir files; for i in $(seq 100); do echo text >files/$i; done"),
    Case("sort, the C locale", "LC_ALL=C.UTF-8 sort --parallel=1 -o out lines",
         "LC_ALL=C sort --parallel=1 -o out lines", "saving", "faster", "strcoll|strcmp|memcmp",
         "thread", fewer("cpu", 1.3), WORDS % 400000 + "tr ' ' '\\n' <words >lines"),
    Case("dd, larger blocks", "dd if=/dev/zero of=out bs=512 count=40000",
         "dd if=/dev/zero of=out bs=512000 count=40",
         "saving", "faster", "write", "thread unknown", fewer("write"), prepare="rm -f out"),
    Case("python3, a flush for each line", PRINT % False, PRINT % True,
         "cost", "slower", "write", "thread", more("write"), prepare="rm -f out"),
    Case("redis, no fsync", REDIS + "--appendonly yes --appendfsync always",
         REDIS + "--appendonly yes --appendfsync no",
         "saving", "faster", "fdatasync", "thread outside", fewer("fdatasync"),
         prepare="rm -rf appendonlydir", ready=REDIS_READY,
         load="redis-benchmark -s redis.sock -t set -n 2000 -c 4", runs=4),
    Case("nginx without gzip, for a fixed time", NGINX_RUN % "a", NGINX_RUN % "b",
         "different_work", "same", "different amounts", "thread outside", more("work"),
         WORDS % 2000 + NGINX + "configure a 'access_log off; gzip on; gzip_types *;'\n"
         "configure b 'access_log off;'", ready=NGINX_READY, runs=2,
         load="wrk -t1 -c8 -d1s -H 'Accept-Encoding: gzip' http://127.0.0.1:$PORT/words"),
    Case("gzip, no change", "gzip -kf words", "gzip -kf words",
         "none", "same", "Nothing", "thread", SAME_CPU, WORDS % 200000),
    Case("python3, no change", JSON, JSON, "none", "same", "Nothing", "thread", SAME_CPU),
    Case("RocksDB, one cache shard", ROCKS % 6, ROCKS % 0,
         "cost", "slower", "[Ll]ock|Cache", "cpus thread lock", more("futex"),
         "db_bench --db=rocks --num=2000 --benchmarks=fillseq,compact"),
    Case("a pipeline whose first stage gets cheaper", "xz -dc words.xz | gzip -9 >out",
         "cat words | gzip -9 >out", "shift", "same", "lzma.*(write|pipe)", "thread",
         fewer("cpu", 1.1), WORDS % 400000 + "xz -1 -k words"),
    Case("rustc, optimising", "rustc --crate-type=lib -C codegen-units=1 lib.rs",
         "rustc --crate-type=lib -C codegen-units=1 -O lib.rs",
         "cost", "slower", "LLVM|llvm|CPU time", "thread", more("cpu", 1.4), RUST, runs=4),
]

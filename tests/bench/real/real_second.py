"""The cases that were written after the rules were settled."""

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
    Evidence,
    fewer,
    more,
)

UPDATES = """seq 300 | sed 's/.*/INSERT INTO t VALUES(&);/' >rows
for mode in FULL OFF; do
    { echo "PRAGMA journal_mode=WAL; PRAGMA synchronous=$mode; CREATE TABLE t(n);"; cat rows
      echo 'SELECT sum(value) FROM generate_series(1, 1500000);'; } >$mode.sql
done"""
ROCKS = "db_bench --db=rocks --benchmarks=fillseq --num=600 --sync=%d"
ROCKS_READS = (
    "db_bench --db=rocks --num=20000 --benchmarks=readrandom --use_existing_db --readonly"
    " --reads=30000 --cache_size=%d"
)
HEADERS = """echo '#include <vector>' >lean.cc
{ echo '#include <regex>'; cat lean.cc; } >fat.cc"""
REPOSITORY = """git init -q repo; cd repo; split -l 100 ../words
for n in 1 2 3; do
    sed -i "s/$n/x/" x*; git add .; git -c user.name=a -c user.email=a@example.com commit -qm $n
done"""
POOL = """cat >pool.py <<'END'
import concurrent.futures, hashlib, sys
with concurrent.futures.ThreadPoolExecutor(int(sys.argv[1])) as pool:
    list(pool.map(lambda n: hashlib.pbkdf2_hmac("sha512", b"a", b"b", 60000), range(8)))
END"""
POLL = "python3 -c 'import time; [(sum(range(50000)), time.sleep(%g)) for _ in range(100)]'"
PACED = """cat >paced.py <<'END'
import hashlib, sys, time
began = time.monotonic()
for frame in range(1, 31):
    hashlib.pbkdf2_hmac("sha512", b"a", b"b", int(sys.argv[1]))
    time.sleep(max(began + frame / 100 - time.monotonic(), 0))
END"""
PATTERN = "rg -j1 -c '%s' words"
LOOP = "sh -c 'for i in $(seq 150); do %s $i; done; seq 3000000' >/dev/null"
SETS = "redis-benchmark -s redis.sock -t set -n 20000 -c 4"

CASES = [
    Case("sqlite3, no syncs", "sqlite3 db '.read FULL.sql'", "sqlite3 db '.read OFF.sql'",
         "saving", "faster", "sync", "thread", fewer("fdatasync,fsync"), UPDATES, "rm -f db*"),
    Case("RocksDB, a sync for each write", ROCKS % 0, ROCKS % 1,
         "cost", "slower", "sync", "thread", more("fdatasync,fsync"), prepare="rm -rf rocks"),
    Case("RocksDB, a cache that holds the data", ROCKS_READS % 65536, ROCKS_READS % 67108864,
         "saving", "faster", "pread|Read|[Uu]ncompress|snappy|Block", "thread", fewer("pread64"),
         "db_bench --db=rocks --num=20000 --benchmarks=fillseq,compact"),
    Case("g++, a heavy header", "g++ -fsyntax-only lean.cc", "g++ -fsyntax-only fat.cc",
         "cost", "slower", "pars|template|cc1plus|CPU time", "thread", more("cpu"), HEADERS,
         runs=4),
    Case("git repack, without compression", "git -C repo -c pack.threads=1 repack -adFq",
         "git -C repo -c pack.threads=1 -c pack.compression=0 repack -adFq",
         "saving", "faster", "deflate", "thread", fewer("cpu", 1.3), WORDS % 150000 + REPOSITORY),
    Case("zstd, a higher level", "zstd -3 --single-thread -qf words",
         "zstd -12 --single-thread -qf words",
         "cost", "slower", "zstd|ZSTD", "thread", more("cpu"), WORDS % 500000),
    Case("python3, a second thread that hashes", "python3 pool.py 1", "python3 pool.py 2",
         "parallelism", "faster", "More", "cpus thread", more("parallelism", 1.4), POOL),
    Case("xargs, one at a time again", "xargs -P2 -n1 gzip -kf <names", "xargs -n1 gzip -kf <names",
         "parallelism", "slower", "Less", "thread", fewer("parallelism", 1.4),
         WORDS % 400000 + "split -n 4 words; ls x?? >names"),
    Case("python3, a longer sleep", POLL % 0.0001, POLL % 0.002,
         "cost", "slower", "idle|sleep", "outside", fewer("parallelism", 1.4)),
    Case("python3, less work in a paced loop", "python3 paced.py 8000", "python3 paced.py 1000",
         "shift", "faster same", "(PBKDF2|SHA|sha|HMAC|crypto).*(idle|sleep)", "outside",
         fewer("cpu"), PACED),
    # gzip writes 256 KiB at a time. Without cat to hold that, xz starves and the saving is real.
    Case("a pipeline whose last stage sets the pace", "gzip -9 <words | cat | xz -3 -T1 >out",
         "gzip -1 <words | cat | xz -3 -T1 >out", "shift", "faster same", "gzip.*(write|I/O)",
         "thread", Evidence("cpu", 0, 0.95), WORDS % 300000),
    Case("ripgrep, a pattern with no literal", PATTERN % "abc", PATTERN % r"\b\w{7} \w{5}\b",
         "cost", "slower", "rg|regex", "thread", more("cpu"), WORDS % 300000),
    Case("a script that no longer starts a process to print", LOOP % "/bin/echo", LOOP % "echo",
         "saving", "faster", "processes", "thread", fewer("execve")),
    Case("nginx with gzip, per request", NGINX_RUN % "a", NGINX_RUN % "b",
         "cost", "slower", "deflate|gzip|libz", "thread", fewer("work"),
         WORDS % 2000 + NGINX + "configure a 'access_log off;'\n"
         "configure b 'access_log off; gzip on; gzip_types *;'", ready=NGINX_READY, runs=3,
         load="wrk -t1 -c8 -d1s -H 'Accept-Encoding: gzip' http://127.0.0.1:$PORT/words",
         options=["--work-from", "([0-9]+) requests in"]),
    Case("redis, no change", REDIS, REDIS, "none", "same", "Nothing", "thread outside", SAME_CPU,
         ready=REDIS_READY, load=SETS, runs=4),
    Case("make -j2, no change", "make -B -j2 part1.o part2.o part3.o part4.o",
         "make -B -j2 part1.o part2.o part3.o part4.o",
         "none", "same", "Nothing", "cpus thread", SAME_CPU, SOURCES % (4, 50)),
    Case("ripgrep, no change", PATTERN % r"\b\w{7} \w{5}\b", PATTERN % r"\b\w{7} \w{5}\b",
         "none", "same", "Nothing", "thread", SAME_CPU, WORDS % 300000),
]

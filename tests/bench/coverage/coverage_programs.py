"""Real programs that wait where no wrapper sees it. The commands are for sh."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    name: str
    command: str
    setup: str = ""
    prepare: str = ""  # before each recording


WORDS = """awk 'BEGIN { srand(1); for (i = 0; i < %d; i++)
    printf "%%x%%s", int(rand() ^ 3 * 50000) * 7919, i %% 6 == 5 ? "\\n" : " " }' >words
"""
HISTORY = WORDS % 600000 + """git init -q history; cd history; split -l 500 ../words
for n in $(seq 25); do
    sed -i "$((n * 7))s/^/$n /" x*; git add .
    git -c gc.auto=0 -c user.name=bench -c user.email=bench@localhost commit -qm $n
done"""
LMDB = """{ printf 'VERSION=3\\nformat=print\\ntype=btree\\nmapsize=1000000000\\nHEADER=END\\n'
awk 'BEGIN { srand(1); for (i = 0; i < 300000; i++) printf " %d\\n %0500d\\n", rand() * 1e9, i }'
echo DATA=END; } | mdb_load -n data.mdb"""
CONFIGURE = """{ echo 'AC_INIT(bench, 1) AC_PROG_CC AC_PROG_AWK AC_CONFIG_HEADERS(config.h)'
echo 'AC_CHECK_HEADERS(fcntl.h limits.h netdb.h poll.h pthread.h sys/mman.h sys/time.h wchar.h)'
echo 'AC_CHECK_FUNCS(memmove mkstemp mmap realpath select strdup strlcpy strtol writev)'
echo 'AC_FUNC_FORK AC_C_BIGENDIAN AC_CHECK_SIZEOF(long) AC_OUTPUT'; } >configure.ac
autoheader; autoconf"""
SOURCES = """for n in $(seq 12); do
    for f in $(seq 40); do
        echo "int f${n}_$f(int *a, int n) { int s = 0;"
        echo "for (int i = 0; i < n; i++) s += a[i] * $f % (i + 3); return s; }"
    done >part$n.c
done"""
PICTURE = "convert -size 1600x1200 -seed 1 plasma: in.ppm"
FILTERS = "in.ppm -blur 0x4 -resize 150% -swirl 90 out.ppm"
FILES = WORDS % 6000000 + "mkdir files; cd files; split -a 3 -l 300 ../words"
CRATE = """echo 'use std::collections::BTreeMap;
pub fn f(v: &mut Vec<String>) -> usize { v.sort();
v.iter().cloned().zip(0..).collect::<BTreeMap<String, u32>>().len() }' >lib.rs"""
THREADS = """import json, threading
def work():
    for _ in range(1500): json.loads(json.dumps(list(range(500))))
for thread in [threading.Thread(target=work) for _ in range(4)]: thread.start()"""
PRINTS = "for (let i = 0; i < 150000; i++) console.log(JSON.stringify({i, s: String(i ** 3)}))"


def evict(paths: str) -> str:
    """Drops files from the page cache, which needs no root."""
    return (f"sync; python3 -c 'import os, sys\nfor path in sys.argv[1:]:\n"
            f"    with open(path) as f: os.posix_fadvise(f.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)"
            f"' {paths}")


PROGRAMS = [
    Program("git gc", "git -C copy gc -q --aggressive", HISTORY, "rm -rf copy; cp -a history copy"),
    Program("LMDB, cold", "mdb_dump -n data.mdb >/dev/null", LMDB, evict("data.mdb")),
    # Debian 12's asks for teams of one thread, so its sibling is here too.
    Program("ImageMagick with OpenMP", f"convert {FILTERS}", PICTURE),
    Program("GraphicsMagick with OpenMP", f"gm convert {FILTERS}", PICTURE),
    Program("ripgrep, cold", r"rg -j4 '\w{5}7 \w+1 ' files | sort >out", FILES, evict("files/*")),
    Program("rustc", "rustc --crate-type=lib -C codegen-units=4 -O lib.rs", CRATE),
    Program("a shell pipeline",
            r"tr ' ' '\n' <words | sed 's/a/b/' | sort | uniq -c | sort -rn"
            " | awk '{ print $2 }' >out",
            WORDS % 3000000),
    Program("a configure script", "./configure", CONFIGURE),
    Program("make -j2", "make -B -j2 CFLAGS=-O2 $(ls *.c | sed 's/c$/o/')", SOURCES),
    Program("tar with zstd, cold", "tar --zstd -cf out.tar files", FILES, evict("files/*")),
    Program("xz, two threads", "xz -3 -T2 --block-size=500000 -kf words", WORDS % 1000000),
    Program("sqlite3, mapped and cold",
            "sqlite3 db 'PRAGMA mmap_size = 1000000000; SELECT sum(length(hex(b))) FROM t'",
            "sqlite3 db 'CREATE TABLE t AS SELECT randomblob(900) b"
            " FROM generate_series(1, 200000)'",
            evict("db")),
    Program("python3, four threads", f"python3 -c '{THREADS}'"),
    Program("node into a pipe", f"node -e '{PRINTS}' | gzip -9 >out"),
    Program("perl with system()", "perl -e 'system(\"true\") for 1..600'"),
    Program("openssl dgst", "openssl dgst -sha512 words words words words words words",
            WORDS % 6000000),
    Program("RocksDB", "db_bench --db=rocks --num=100000 --threads=2"
            " --benchmarks=fillrandom,readrandom", prepare="rm -rf rocks"),
]

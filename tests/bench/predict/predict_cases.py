"""The changes that the benchmark makes: to its own programs, and by patches to real ones."""

import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Synthetic:
    group: str
    name: str
    change: str  # FUNCTION=PERCENT, which the program takes as an argument


def synthetic_cases() -> list[Synthetic]:
    return [Synthetic(group, source.stem, change)
            for group in ("tuning", "held_out") for source in sorted((HERE / group).glob("*.c"))
            for change in re.findall(r"\* Changes: (.*) \*/", source.read_text())[0].split()]


@dataclass(frozen=True)
class Patched:
    """Commands are for sh. `build` runs beside the sources; the rest find them under $SOURCES."""

    name: str
    packages: str  # Debian's source packages; the patch is for the first
    patch: str
    function: str
    build: str
    command: str
    setup: str = ""
    prepare: str = ""


FLAGS = "-O2 -g -w"
WORDS = """awk 'BEGIN { srand(1); for (i = 0; i < %d; i++)
    printf "%%x%%s", int(rand() ^ 3 * 50000) * 7919, i %% 6 == 5 ? "\\n" : " " }' >words
"""
ROWS = """{ printf 'VERSION=3\\nformat=print\\ntype=btree\\nmapsize=1000000000\\nHEADER=END\\n'
awk 'BEGIN { for (i = 0; i < %d; i++) printf " %%09d\\n %%0500d\\n", i, i }'; echo DATA=END; } >rows
"""
GZIP = f"cd gzip && ./configure -q CFLAGS='{FLAGS}' && make -s -j2 -C lib"
GZIP += " && make -s -j2 version.h gzip"
LMDB = f"make -s -C lmdb/libraries/liblmdb OPT='{FLAGS}' mdb_dump mdb_load"
BZIP2 = f"""cd bzip2 && cc {FLAGS} -c blocksort.c huffman.c crctable.c randtable.c compress.c \
    decompress.c bzlib.c && cc {FLAGS} -o bzip2 bzip2.c *.o"""
NOISE = "head -c %d /dev/urandom >noise"
NUMBERS = "for i = 1, 6000000 do local key = 'row' .. i * 7919 end"

PATCHED = [
    Patched("gzip -d", "gzip", "gzip-crc", "updcrc", GZIP,
            "$SOURCES/gzip/gzip -t words.gz words.gz", WORDS % 6000000 + "gzip words"),
    Patched("gzip -d into a slower stage", "gzip", "gzip-crc", "updcrc", GZIP,
            "$SOURCES/gzip/gzip -dc words.gz | zstd -q -6 --single-thread >/dev/null",
            WORDS % 8000000 + "gzip words"),
    Patched("mdb_dump", "lmdb", "lmdb-dump", "byte", LMDB,
            "$SOURCES/lmdb/libraries/liblmdb/mdb_dump -n data >/dev/null",
            ROWS % 250000 + "$SOURCES/lmdb/libraries/liblmdb/mdb_load -n -f rows data"),
    Patched("mdb_load", "lmdb", "lmdb-load", "mdb_txn_commit", LMDB,
            "$SOURCES/lmdb/libraries/liblmdb/mdb_load -n -f rows data", ROWS % 100000,
            "rm -f data*"),
    Patched("bzip2", "bzip2", "bzip2-mtf", "generateMTFValues", BZIP2,
            "$SOURCES/bzip2/bzip2 -c noise >/dev/null", NOISE % 8000000),
    Patched("bzip2, four at once", "bzip2", "bzip2-mtf", "generateMTFValues", BZIP2,
            "yes noise | head -8 | xargs -P4 -n1 $SOURCES/bzip2/bzip2 -c >/dev/null",
            NOISE % 2000000),
    Patched("pbzip2, two threads", "bzip2 pbzip2", "bzip2-mtf", "generateMTFValues",
            f"{BZIP2} && c++ {FLAGS} -pthread -I. -o pbzip2 ../pbzip2/*.cpp *.o",
            "$SOURCES/bzip2/pbzip2 -p2 -b1 -c noise >/dev/null", NOISE % 16000000),
    Patched("lua", "lua5.4", "lua-integers", "tostringbuff",
            f"cd lua5.4/src && cc {FLAGS} -o lua lua.c $(ls l*.c | grep -v ^lua) -lm",
            f'$SOURCES/lua5.4/src/lua -e "{NUMBERS}"'),
    Patched("lz4 -9 after gzip -d", "lz4", "lz4-search", "LZ4HC_compress_hashChain",
            f"make -s -j2 -C lz4/programs CFLAGS='{FLAGS}' lz4",
            "gzip -dc text.gz | $SOURCES/lz4/programs/lz4 -q -9 -B5 >/dev/null",
            "seq 12000000 | tr 0-9 aaabbbccc' ' | gzip >text.gz"),
]

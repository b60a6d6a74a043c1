"""The bytes of real programs' five largest allocation sites, by heaptrack and by shiftprof.

heaptrack records every allocation. Its own report does not give bytes allocated, so its trace is
read. A site is the innermost function that it can name, outside the C and C++ libraries. The tools
name different frames in between (shiftprof puts tail calls back), so in both an allocation counts
for the nearest of the five on its stack.
"""

import argparse
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Container
from pathlib import Path

INPUTS = """for f in $(seq 300); do
    echo "int f$f(int *a, int n) { int s = 0; while (n--) s += a[n] * $f % (n + 3); return s; }"
done >part.c
ln -s "$(gcc -print-prog-name=cc1)" ."""
PROGRAMS = {
    "python3": ["python3", "-c", "import ast, glob, os\n"
                "for name in sorted(glob.glob(os.path.dirname(os.__file__) + '/*.py')):\n"
                "    compile(ast.parse(open(name).read()), name, 'exec')"],
    "cc1": ["./cc1", "-quiet", "-O2", "-o", "part.s", "part.c"],
    "db_bench": ["db_bench", "--db=db", "--benchmarks=fillseq,compact,readrandom", "--num=200000"],
}
RUNTIME_MODULE = re.compile(r"/(libc\.so|libstdc\+\+|ld-linux|libheaptrack)")
RUNTIME_FUNCTION = re.compile(r"(std|__gnu_cxx)::|new\b|.*>")
SITES = 5

Stack = tuple[str, ...]  # innermost first


def output_of(*words: str) -> str:
    return subprocess.run(["timeout", "-s", "KILL", "300", *words], check=True, text=True,
                          capture_output=True).stdout


def as_shiftprof_names(function: str) -> str:
    """Without template arguments, parameters, a return type or a clone's suffix."""
    function = function.replace("(anonymous namespace)::", "")
    while (shorter := re.sub(r"(?<=\w)<[^<>]*>", "", function)) != function:
        function = shorter
    return re.split(r"[(.]", function)[0].split(" ")[-1]


def read_trace(trace: str) -> Counter[Stack]:
    """Strings, addresses and call paths are numbered from 1; kinds of allocation from 0."""
    strings, names = [""], [""]
    stacks: list[Stack] = [()]
    kinds: list[tuple[int, int]] = []
    sizes: Counter[Stack] = Counter()
    for line in trace.splitlines():
        tag, _, rest = line.partition(" ")
        is_numbers = tag in ("i", "t", "a", "+")
        fields = [int(word, 16) for word in rest.split()] + [0] if is_numbers else []
        if tag == "s":
            strings.append(rest.partition(" ")[2])
        elif tag == "i":
            name = as_shiftprof_names(strings[fields[2]])
            is_runtime = RUNTIME_MODULE.search(strings[fields[1]]) or RUNTIME_FUNCTION.match(name)
            names.append("" if is_runtime else name)
        elif tag == "t":
            stacks.append(((names[fields[0]],) if names[fields[0]] else ()) + stacks[fields[1]])
        elif tag == "a":
            kinds.append((fields[0], fields[1]))
        elif tag == "+":
            size, stack = kinds[fields[0]]
            sizes[stacks[stack]] += size
    return sizes


def by_heaptrack(command: list[str]) -> Counter[Stack]:
    output_of("heaptrack", "-o", "trace", *command)
    return read_trace(output_of("zstdcat", "trace.zst"))


def by_shiftprof(collector: str, command: list[str]) -> Counter[Stack]:
    with tempfile.TemporaryDirectory(dir=".") as run:
        output_of(collector, "record", "-o", run, "--", *command)
        folded = output_of(collector, "export", "--format=folded", "--column=allocated_bytes", run)
    lines = (line.rpartition(" ") for line in folded.splitlines())
    return Counter({tuple(stack.split(";")[::-1]): int(size) for stack, _, size in lines})


def by_site(sizes: Counter[Stack], sites: Container[str] | None = None) -> Counter[str]:
    totals: Counter[str] = Counter()
    for stack, size in sizes.items():
        totals[next((name for name in stack if sites is None or name in sites), "")] += size
    del totals[""]
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    collector = str((parser.parse_args().build / "shiftprof").resolve())
    os.environ.update(PATH="/usr/bin:/bin", PYTHONHASHSEED="1")
    with tempfile.TemporaryDirectory(prefix="shiftprof-memory-") as directory:
        os.chdir(directory)
        output_of("sh", "-ec", INPUTS)
        for program, command in PROGRAMS.items():
            every = by_heaptrack(command)
            sites = dict(by_site(every).most_common(SITES))
            sampled = by_site(by_shiftprof(collector, command), sites)
            for site, size in by_site(every, sites).most_common():
                error = sampled[site] / size - 1
                print(f"{program:<9} {size / 2**20:8.1f} MiB {error:+7.1%}  {site}", flush=True)


if __name__ == "__main__":
    main()

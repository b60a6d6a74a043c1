"""A comparison of real programs, with what is true of it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Evidence:
    """A figure that does not come from shiftprof, and the range of B's over A's.

    `what` is "cpu" or "parallelism", by getrusage; "work", by the load's own count; or system calls
    for strace to count.
    """

    what: str
    least: float
    most: float


@dataclass(frozen=True)
class Case:
    name: str
    a: str
    b: str
    kind: str  # of the explanation
    verdict: str  # those that are true, of "faster", "slower" and "same"
    place: str  # a pattern for the headline: from the program's source or its system calls
    limits: str  # the kinds that are true of B; "unknown" is, where B lasts only milliseconds
    evidence: Evidence
    setup: str = ""
    prepare: str = ""
    ready: str = ""
    load: str = ""
    options: Sequence[str] = ()
    runs: int = 10  # as ab usually takes at the least


def fewer(what: str, factor: float = 2) -> Evidence:
    return Evidence(what, 0, 1 / factor)


def more(what: str, factor: float = 2) -> Evidence:
    return Evidence(what, factor, float("inf"))


SAME_CPU = Evidence("cpu", 0.7, 1.4)

# Inputs that several cases use. PORT is a free one on loopback.
WORDS = """awk 'BEGIN { srand(1); for (i = 0; i < %d; i++)
    printf "%%x%%s", int(rand() ^ 3 * 50000) * 7919, i %% 6 == 5 ? "\\n" : " " }' >words
"""
SOURCES = """for n in $(seq %d); do
    for f in $(seq %d); do
        echo "int f${n}_$f(int *a, int n) { int s = 0;"
        echo "for (int i = 0; i < n; i++) s += a[i] * $f %% (i + 3); return s; }"
    done >part$n.c
done
"""
NGINX = """for kind in client_body proxy fastcgi uwsgi scgi; do
    paths="$paths ${kind}_temp_path .;"
done
configure() {
    echo "daemon off; master_process off; pid nginx.pid; events {} http { $paths $2
        keepalive_requests 1000000; server { listen 127.0.0.1:$PORT; root .; } }" >$1.conf
}
"""
NGINX_RUN = "nginx -e stderr -p . -c %s.conf"
NGINX_READY = "curl -sfo /dev/null http://127.0.0.1:$PORT/words"
REDIS = "redis-server --port 0 --unixsocket redis.sock --save '' "
REDIS_READY = "redis-cli -s redis.sock ping"

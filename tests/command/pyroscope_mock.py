"""A stand-in for Pyroscope's /ingest on a loopback port, which enforces its default limits.

It writes its port to DIRECTORY/port, and a line of JSON for each request to DIRECTORY/requests.
"""

import argparse
import base64
import gzip
import json
import re
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

MOST_SAMPLES = 16_000
MOST_BYTES = 4 << 20
BYTES_PER_SECOND = 4e6
BURST_BYTES = 2e6
OLDEST_SECONDS = 3600
NEWEST_SECONDS = 600
MOST_LABELS = 30
OWN_LABELS = 10
NAME = re.compile(r"([\w.-]+)\{((?:[A-Za-z_]\w*=[^{},=]+,?)*)\}", re.ASCII)

Fields = defaultdict[int, list[Any]]
Record = dict[str, Any]


class Refusal(Exception):
    """Its arguments are the status and the text of the answer."""


def varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def fields(data: bytes) -> Fields:
    """Splits a protocol buffer of numbers and byte strings."""
    found: Fields = defaultdict(list)
    at = 0
    while at < len(data):
        tag, at = varint(data, at)
        number, at = varint(data, at)
        is_bytes = tag & 7 == 2
        found[tag >> 3].append(data[at:at + number] if is_bytes else number)
        at += number if is_bytes else 0
    return found


def describe(profile: bytes) -> Record:
    message = fields(profile)
    (column,) = map(fields, message[1])
    values = [varint(fields(sample)[2][0], 0)[0] for sample in message[2]]
    return {
        "type": message[6][column[1][0]].decode(),
        "unit": message[6][column[2][0]].decode(),
        "samples": len(values),
        "total": sum(value for value in values if value < 1 << 63),
        "start": message[9][0] / 1e9,
        "bytes": len(profile),
    }


class Server(HTTPServer):
    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.options = options
        self.allowance, self.allowance_at = BURST_BYTES, time.monotonic()
        self.stored: set[tuple[str, str, int]] = set()

    def admit(self, record: Record) -> None:
        subject = f"the profile with labels '{record['name']:-<400}'"
        if record["bytes"] > self.options.most_bytes:
            raise Refusal(422, f"{subject} is too large (max_profile_size_byte)")
        if record["samples"] > MOST_SAMPLES:
            raise Refusal(422, f"{subject} has too many samples (max_profile_stacktrace_samples)")
        if "-" in record["type"]:
            raise Refusal(422, "invalid profile")
        if not -OLDEST_SECONDS <= record["start"] - time.time() <= NEWEST_SECONDS:
            raise Refusal(422, f"{subject} is outside the ingestion window")
        now = time.monotonic()
        refill = (now - self.allowance_at) * BYTES_PER_SECOND
        self.allowance, self.allowance_at = min(self.allowance + refill, BURST_BYTES), now
        if record["bytes"] > self.allowance:
            raise Refusal(429, "rate limit")
        self.allowance -= record["bytes"]

        key = (record["name"], record["type"], int(record["start"] * 1000))
        if key in self.stored:
            record["total"] = 0
        self.stored.add(key)


class Handler(BaseHTTPRequestHandler):
    server: Server

    def check(self, record: Record) -> None:
        options, url = self.server.options, urlsplit(self.path)
        body = self.rfile.read(int(self.headers["Content-Length"]))
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        if options.answer:
            raise Refusal(options.answer.pop(0), "as \x1b[1mscripted")
        if url.path != "/ingest":
            raise Refusal(404, "not found")
        login = base64.b64encode(options.login.encode()).decode()
        if login and self.headers["Authorization"] != f"Basic {login}":
            raise Refusal(401, "no valid login")
        name = NAME.fullmatch(query["name"])
        if not name or query["format"] != "pprof" or int(query["from"]) > int(query["until"]):
            raise Refusal(400, "bad query")
        record.update(describe(gzip.decompress(body)), name=name[0])
        if name[2].count("=") + OWN_LABELS > MOST_LABELS:
            raise Refusal(422, "too many labels")
        self.server.admit(record)

    def do_POST(self) -> None:
        record: Record = {"status": 200, "tenant": self.headers["X-Scope-OrgID"]}
        text = ""
        try:
            self.check(record)
        except Refusal as refusal:
            record["status"], text = refusal.args
        with (self.server.options.directory / "requests").open("a") as log:
            print(json.dumps(record), file=log)
        self.send_response(record["status"])
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--answer", type=int, nargs="*", help="statuses for the first requests")
    parser.add_argument("--login", default="", help="USER:PASSWORD to insist on")
    parser.add_argument("--most-bytes", type=int, default=MOST_BYTES)
    options = parser.parse_args()
    server = Server(options)
    (options.directory / "requests").touch()
    (options.directory / "port").write_text(str(server.server_port))
    server.serve_forever()


if __name__ == "__main__":
    main()

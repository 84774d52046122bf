"""Timing and printing for the benchmarks."""

import json
import os
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import psutil

CORES = sorted(os.sched_getaffinity(0))


@contextmanager
def on_core(core):
    """Pins this process, and whatever it starts meanwhile."""
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, CORES)


def best_seconds(*contenders, rounds=5):
    """Each one's fastest round. They take turns, so a noisy spell slows all alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for index, contender in enumerate(contenders):
            started = time.perf_counter()
            contender()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def resident_mib(process):
    return psutil.Process(process.popen.pid).memory_info().rss / 2**20


def cpu_seconds(process):
    """Of all its threads, to the nanosecond. The number is Linux's clock id for a process."""
    return time.clock_gettime(~process.popen.pid << 3 | 2)


def peak_mib(process, *, with_children=False):
    pids = [process.popen.pid, *(child.pid for child in process.children if with_children)]
    lines = (line for pid in pids for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def report(what, figure, comparison=""):
    print(f"  {what:<58}{figure:>14}  {comparison}", flush=True)


BROWSER_HEADERS = {
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0 Safari/537.36",
    "Accept": "*/*",
    "Accept-Encoding": "gzip, deflate, br, zstd",
    "Accept-Language": "en-GB,en;q=0.9",
    "Origin": "https://game.example",
    "Referer": "https://game.example/",
    "sec-ch-ua": '"Chromium";v="140", "Not=A?Brand";v="24"',
    "sec-ch-ua-mobile": "?0",
    "sec-ch-ua-platform": '"Linux"',
    "Sec-Fetch-Dest": "empty",
    "Sec-Fetch-Mode": "cors",
    "Sec-Fetch-Site": "cross-site",
}


def poster(server):
    """Posts as a browser does. The standard library's client adds the least time of its own."""
    connection = HTTPConnection(server.url.removeprefix("http://"))
    headers = BROWSER_HEADERS | {"Content-Type": "application/json"}

    def post(operation, body, query=None):
        if query:
            connection.request("GET", f"/v1/{operation}?{query}", headers=BROWSER_HEADERS)
        else:
            connection.request("POST", f"/v1/{operation}", body.encode(), headers)
        reply = connection.getresponse()
        answer = reply.read()
        assert reply.status == 200, answer

    return post


def cpu_for(server, operation, bodies):
    """The server's mean CPU time for these requests, which come from the other core."""
    post, started = poster(server), cpu_seconds(server)
    with on_core(CORES[-1]):
        for body in bodies:
            post(operation, json.dumps(body))
    return (cpu_seconds(server) - started) / len(bodies)

"""Load from a client on one core, against a server on another."""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import time

from grpc import aio

from memory_oracle.v1 import oracle_pb2, oracle_pb2_grpc
from tests.bench import baselines
from tests.bench.measure import BROWSER_HEADERS, CORES, cpu_seconds, on_core, report, resident_mib
from tests.support.processes import free_port, program

ROUNDS, SECONDS, CONNECTIONS = 5, 2, 32
CALLS = 3000
QUESTION = {"n": 26, "k": 5, "M": 7}

POPULAR = """
local i = %d
request = function()
  i = (i + 1) %% 200
  return wrk.format("GET", "/v1/move?n=" .. (8 + i %% 25) .. "&k=" .. math.floor(i / 25) .. "&M=7")
end
"""
# 250,000 positions of the perfect-recall table, a fresh share for each round.
UNASKED = """
local i = %d * 50000
request = function()
  i = i + 1
  return wrk.format("GET", "/v1/move?n=" .. (501 + i %% 500) .. "&k=" .. math.floor(i / 500))
end
"""


def _servers(launch, kind):
    """A front end, a baseline of this kind, and the baseline's address."""
    port = free_port()
    with on_core(CORES[0]):
        server = launch.front_end()
        server.rest.ask("move", {"n": 1000, "k": 0})
        answer = json.dumps(server.rest.ask("move", QUESTION))
        baseline = launch.process(sys.executable, baselines.__file__, kind, port, answer)
    baseline.wait_for_log("running")
    return server, baseline, f"127.0.0.1:{port}"


def _run(*command):
    with on_core(CORES[-1]):
        return subprocess.check_output([*map(str, command)], text=True)


def _compare(what, ours, theirs, target):
    rounds = [(ours(number), theirs(number)) for number in range(ROUNDS)]
    ratio = statistics.median(mine[0] / base[0] for mine, base in rounds)
    for name, side in ((what, 0), ("  its baseline", 1)):
        rate, p99 = (statistics.median(each[side][i] for each in rounds) for i in (0, 1))
        verdict = "" if side else f"{ratio:.2f}x the baseline; target: {target}x"
        report(name, f"{rate:,.0f}/s", f"p99 {p99:.1f} ms  {verdict}")


def rest(launch):
    """GET /v1/move as a browser sends it, against a typed FastAPI route behind CORS."""
    server, _, baseline = _servers(launch, "rest")

    def wrk(url, script):
        def run(number):
            file = launch.folder / "requests.lua"
            file.write_text(script % number)
            headers = [f"-H{name}: {value}" for name, value in BROWSER_HEADERS.items()]
            load = ("-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "-L", "-s", file)
            out = _run(program("wrk"), *load, *headers, url)
            assert "Non-2xx" not in out, out
            p99, unit = re.search(r"99%\s+([\d.]+)(\w+)", out).groups()
            rate = float(re.search(r"Requests/sec:\s+([\d.]+)", out)[1])
            return rate, float(p99) * {"us": 0.001, "ms": 1, "s": 1000}[unit]

        return run

    for what, script, target in (
        ("200 popular positions", POPULAR, 2.5),
        ("unasked", UNASKED, 1),
    ):
        _compare(what, wrk(server.url, script), wrk(f"http://{baseline}", script), target)
    report("front end afterwards", f"{resident_mib(server):.0f} MiB")


def grpc(launch):
    """GetMove against an empty grpc.aio handler, in calls a second of the server's CPU time."""
    server, baseline, address = _servers(launch, "grpc")
    message = oracle_pb2.GetMoveRequest(n=26, k=5, m=7).SerializeToString()
    body, log = launch.folder / "message", launch.folder / "latencies"
    body.write_bytes(b"\0" + len(message).to_bytes(4) + message)

    def repeated(address, _):
        log.unlink(missing_ok=True)
        _run(
            *(program("h2load"), "-c4", f"-m{CONNECTIONS // 4}", f"-n{CALLS}", "-d", body),
            *("-H", "content-type: application/grpc", "-H", "te: trailers", "--log-file", log),
            f"http://{address}/memory_oracle.v1.OracleService/GetMove",
        )
        return [int(line.split()[2]) / 1000 for line in log.read_text().splitlines()]

    def timed(load, process, address):
        def run(number):
            before = cpu_seconds(process)
            milliseconds = load(address, number)
            rate = len(milliseconds) / (cpu_seconds(process) - before)
            return rate, statistics.quantiles(milliseconds, n=100)[-1]

        return run

    for what, load in (("one position", repeated), ("unasked", unasked_over_grpc)):
        ours, theirs = timed(load, server, server.grpc_address), timed(load, baseline, address)
        _compare(what, ours, theirs, 0.9)
    # A gRPC error is an HTTP 200, so h2load would not have noticed.
    assert server.metric("requests_total", transport="grpc", outcome="ok") == 2 * ROUNDS * CALLS


def unasked_over_grpc(address, number):
    """Each call's milliseconds. h2load can send only one message, so this is gRPC's own client."""
    positions = iter(range(number * CALLS, (number + 1) * CALLS))
    milliseconds = []

    async def ask(stub):
        for i in positions:
            started = time.perf_counter()
            await stub.GetMove(oracle_pb2.GetMoveRequest(n=501 + i % 500, k=i // 500))
            milliseconds.append(1000 * (time.perf_counter() - started))

    async def ask_all():
        async with aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
            stub = oracle_pb2_grpc.OracleServiceStub(channel)
            await asyncio.gather(*(ask(stub) for _ in range(CONNECTIONS)))

    with on_core(CORES[-1]):
        asyncio.run(ask_all())
    return milliseconds

"""More gRPC calls at once than the library would let wait."""

import asyncio
from collections import Counter

import grpc
import pytest

from memory_oracle.v1 import oracle_pb2
from tests.bench.measure import peak_mib

METHOD = "/memory_oracle.v1.OracleService/GetMove"


async def outcomes(address, message, calls):
    async def outcome(call):
        trailers = await call.trailing_metadata()
        return trailers.get("problem-code") or (await call.code()).name.lower()

    async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        ask = channel.unary_unary(METHOD)
        return Counter(await asyncio.gather(*(outcome(ask(message)) for _ in range(calls))))


@pytest.mark.parametrize(
    ("message", "calls", "expected"),
    [
        (oracle_pb2.GetMoveRequest(n=26, k=5).SerializeToString(), 5000, {"ok"}),
        (b"\xff" * 200_000, 2000, {"malformed_body", "queue_full"}),
        (b"\xff" * 3_000_000, 200, {"malformed_body", "queue_full"}),
    ],
    ids=["small", "large", "huge"],
)
def test_each_call_of_a_burst_is_answered_and_counted(launch, message, calls, expected):
    server = launch.front_end()
    server.rest.ask("move", {"n": 26, "k": 5})
    before = peak_mib(server)

    seen = asyncio.run(outcomes(server.grpc_address, message, calls))

    assert seen.keys() <= expected
    for outcome, count in seen.items():
        assert server.metric("requests_total", transport="grpc", outcome=outcome) == count
    assert peak_mib(server) - before < 200

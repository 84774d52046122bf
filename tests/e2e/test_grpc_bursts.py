"""More gRPC calls at once than the library would let wait."""

import asyncio
from collections import Counter
from threading import Event

import grpc
import pytest

from memory_oracle.grpc.uploads import MOST_AT_A_TIME
from memory_oracle.v1 import oracle_pb2
from tests.bench.measure import peak_mib
from tests.support.processes import eventually

METHOD = "/memory_oracle.v1.OracleService/GetMove"


async def outcomes(address, message, calls, method=METHOD):
    async def outcome(call):
        trailers = await call.trailing_metadata()
        return trailers.get("problem-code") or (await call.code()).name.lower()

    async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        ask = channel.unary_unary(method)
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


async def with_a_long_round_trip(address, ask):
    """Through a relay that holds all bytes for 25 ms each way."""

    async def relay(reader, writer):
        while data := await reader.read(2**16):
            asyncio.get_running_loop().call_later(0.025, writer.write, data)

    async def connect(reader, writer):
        server = await asyncio.open_connection(*address.split(":"))
        await asyncio.gather(relay(reader, server[1]), relay(server[0], writer))

    listener = await asyncio.start_server(connect, "127.0.0.1", 0)
    try:
        return await ask(f"127.0.0.1:{listener.sockets[0].getsockname()[1]}")
    finally:
        listener.close()


@pytest.mark.parametrize(("cards", "calls"), [(40, 14), (40, 100), (240, 40)])
def test_calls_from_far_away_are_all_answered(front_end, cards, calls):
    board = [f"{position // 2:240}" for position in range(cards)]
    message = oracle_pb2.ValidateRequest(board=board).SerializeToString()

    def ask(address):
        return outcomes(address, message, calls, METHOD.replace("GetMove", "Validate"))

    assert asyncio.run(with_a_long_round_trip(front_end.grpc_address, ask)) == {"ok": calls}


def test_stalled_uploads_are_refused_only_when_they_hold_others_up(launch):
    server, go_on = launch.front_end(), Event()

    def late():
        go_on.wait(60)
        yield oracle_pb2.GetMoveRequest(n=4, k=0).SerializeToString()

    def stall(calls):
        return [server.grpc.channel.stream_unary(METHOD).future(late()) for _ in range(calls)]

    few = stall(MOST_AT_A_TIME - 1)
    for _ in range(3):
        assert server.grpc.ask("move", {"n": 26, "k": 5})
    go_on.set()
    assert {call.code() for call in few} == {grpc.StatusCode.OK}

    go_on.clear()
    many = stall(MOST_AT_A_TIME + 4)
    eventually(lambda: server.metric("requests_total", outcome="queue_full"))
    assert server.grpc.ask("move", {"n": 26, "k": 5})
    go_on.set()
    assert {call.code() for call in many} == {grpc.StatusCode.OK, grpc.StatusCode.UNAVAILABLE}

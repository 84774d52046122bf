import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2_grpc

from memory_oracle.grpc.server import THREADS
from memory_oracle.v1 import oracle_pb2
from tests.support.processes import eventually
from tests.support.reference import standard_deck


def test_sigterm_fails_readiness_finishes_calls_and_leaves_no_child(launch):
    server = launch.front_end(drain_seconds=3, table_wait_seconds=5)
    port_closed = Event()

    def slow_body():
        yield b'{"board": ["a", "a"],'
        port_closed.wait(60)
        yield b'"flips": [0, 1]}'

    def refuses_connections():
        try:
            httpx.get(f"{server.url}/healthz", trust_env=False)
        except httpx.TransportError:
            return True

    with ThreadPoolExecutor() as pool:
        upload = pool.submit(server.http.post, "/v1/validate", content=slow_body())
        # The longest solve there is, so that the child is still at it when the server stops.
        waiting = pool.submit(server.grpc.refusal, "advise", standard_deck(12))
        children = eventually(lambda: server.children)
        server.popen.terminate()

        eventually(lambda: server.http.get("/readyz").status_code == 503)
        assert server.http.get("/healthz").status_code == 200
        health = health_pb2_grpc.HealthStub(server.grpc.channel)
        status = health.Check(health_pb2.HealthCheckRequest()).status
        assert status == health_pb2.HealthCheckResponse.NOT_SERVING
        eventually(refuses_connections)
        port_closed.set()

    assert upload.result().json()["finished"]
    assert waiting.result().code == "table_pending"
    assert server.popen.wait(60) == 0
    assert not any(child.is_running() for child in children)
    assert json.loads(server.log.splitlines()[-1])["event"] == "stopped"


def test_a_worker_finishes_its_job_before_it_stops(launch):
    redis = launch.redis()
    server, worker = launch.front_end_and_worker(
        redis.url, log_level="debug", table_wait_seconds=0.01
    )
    # The first job also compiles the solver, which a busy machine may take too long over.
    server.rest.ask_patiently("advise", standard_deck(2))
    server.rest.refusal("advise", standard_deck(8))
    worker.wait_for_log('M8", "tries')
    assert worker.terminate() == 0
    assert redis.client.keys("*fours-margin/n13-M8")


def test_abandoned_calls_and_open_streams_hold_up_neither_calls_nor_the_exit(launch):
    server = launch.front_end()
    channel, test_over = server.grpc.channel, Event()

    def silence():
        test_over.wait(120)
        yield from ()

    watch = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
    reflect = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
    streams = [reflect(silence()) for _ in range(THREADS)]
    flips = [{"position": position} for position in (0, 1)] * 10_000
    long_game = oracle_pb2.ReviewRequest(board=list("abab"), flips=flips)
    reviews = [server.grpc.stub.Review.future(long_game, timeout=1) for _ in range(12)]
    try:
        for review in reviews:
            review.exception()
        assert server.grpc.ask("move", {"n": 26, "k": 5, "M": 7})["move"] == 1
        assert server.terminate() == 0
    finally:
        test_over.set()
        for stream in (watch, *streams):
            stream.cancel()

import json
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from threading import Event

import httpx
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2_grpc

from memory_oracle.v1 import oracle_pb2
from tests.support.processes import eventually
from tests.support.reference import standard_deck


def test_sigterm_fails_readiness_finishes_calls_and_leaves_no_child(launch):
    server = launch.front_end(drain_seconds=2, table_wait_seconds=3)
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

    with launch.holding_jobs(), ThreadPoolExecutor() as pool:
        upload = pool.submit(server.http.post, "/v1/validate", content=slow_body())
        waiting = pool.submit(server.grpc.refusal, "advise", standard_deck(3))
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
        redis.url, log_level="debug", table_wait_seconds=0.01, grace_seconds=100
    )
    with launch.holding_jobs():
        server.rest.refusal("advise", standard_deck(3))
        worker.wait_for_log("job started")
        worker.popen.terminate()
        time.sleep(1)
    assert worker.popen.wait(120) == 0
    assert redis.client.keys("*fours-margin/n13-M3")


def test_abandoned_calls_and_open_streams_hold_up_neither_calls_nor_the_exit(launch):
    server = launch.front_end()
    channel, test_over = server.grpc.channel, Event()

    def silence():
        test_over.wait(120)
        yield from ()

    watch = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
    reflect = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
    streams = [reflect(silence()) for _ in range(200)]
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


def test_busy_clients_are_told_to_leave_during_the_drain_and_lose_no_call(launch):
    server = launch.front_end(drain_seconds=3)

    def call_until_told(_):
        connection = HTTPConnection(server.url.removeprefix("http://"), timeout=60)
        while True:
            connection.request("POST", "/v1/validate", '{"size": 4}')
            reply = connection.getresponse()
            assert (reply.status, json.loads(reply.read())["legal"]) == (200, True)
            if reply.getheader("connection") == "close":
                return True

    with ThreadPoolExecutor(16) as pool:
        told = pool.map(call_until_told, range(16))
        eventually(lambda: server.metric("requests_total") > 200)
        assert server.terminate() == 0
        assert all(told)


def test_requests_that_outlast_the_grace_are_refused_in_words(launch):
    server = launch.front_end(grace_seconds=0.5, table_wait_seconds=120)
    upload = HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    upload.request("POST", "/v1/validate", "{", {"content-length": "100"})
    with launch.holding_jobs(), ThreadPoolExecutor() as pool:
        waiting = [
            pool.submit(client.refusal, "advise", standard_deck(capacity))
            for client, capacity in ((server.rest, 2), (server.grpc, 3))
        ]
        eventually(lambda: server.metric("queue_length") == 2)
        assert server.terminate() == 0
    assert [(call.result().code, call.result().retry_after) for call in waiting] == [
        ("shutting_down", "2")
    ] * 2
    assert json.loads(upload.getresponse().read())["code"] == "shutting_down"
    assert '"level": "error"' not in server.log
    assert "Traceback" not in server.log

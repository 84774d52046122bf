"""What real HTTP clients and proxies do, over bare sockets."""

import asyncio
import json
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse
from urllib.parse import urlsplit

import httpx
import pytest

from memory_oracle.processes.ports import listen
from memory_oracle.rest.connection import MOST_DROPPED_BYTES
from memory_oracle.schemas.limits import MAX_BODY_BYTES
from tests.support.clients import Grpc
from tests.support.nginx import documented_location, start_nginx

BODY = json.dumps({"board": ["a", "b", "a", "b"], "flips": [0, 2]}).encode()
POST = b"POST /v1/validate HTTP/1.1\r\nHost: x\r\n"
OFFER = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA\r\n"
SIZED = b"Content-Length: %d\r\n\r\n" % len(BODY)
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n" % (len(BODY), BODY)


def connect(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=60)


def exchange(connection, *parts):
    for part in parts:
        connection.sendall(part)
        time.sleep(0.02)  # So that the parts arrive apart.
    reply = HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read())


@pytest.mark.parametrize(
    "parts",
    [
        [POST + OFFER + SIZED + BODY],
        [POST + OFFER + SIZED, BODY],
        [POST + OFFER[:30], OFFER[30:] + SIZED + BODY[:9], BODY[9:]],
        [POST + OFFER + CHUNKED],
        [POST + OFFER + b"Expect: 100-continue\r\n" + SIZED, BODY],
        [POST + b"Connection: upgrade\r\nUpgrade: websocket\r\n" + SIZED + BODY],
    ],
    ids=["at once", "body later", "cut anywhere", "chunked", "expect", "websocket"],
)
def test_an_upgrade_offer_is_ignored_and_the_connection_stays_usable(front_end, parts):
    with connect(front_end) as connection:
        for _ in range(2):
            status, answer = exchange(connection, *parts)
            assert (status, answer["state"]["scores"]) == (200, [1, 0])
        get = b"GET /v1/move?n=26&k=5&M=7 HTTP/1.1\r\nHost: x\r\n" + OFFER + b"\r\n"
        assert exchange(connection, get)[1]["move"] == 1


@pytest.mark.parametrize(
    "parts",
    [
        [b"\r\n" + POST + SIZED + BODY],
        [b"\r", b"\n\n", POST + SIZED + BODY],
        [POST + SIZED + BODY + b"\r\n"],
        [POST + SIZED + BODY[:9], BODY[9:] + b"\r\n"],
        [POST[:-2], b"\r\n" + SIZED[:-2], b"\r", b"\n" + BODY],
        [POST + b"content-LENGTH:  0%d\r\n\r\n" % (len(BODY) + 4), b"\r\n" + BODY, b"\r\n"],
        [POST + CHUNKED[:-7], b"\r\n0\r\n", b"\r\n"],
    ],
    ids=["before", "apart", "after", "after a late body", "in a head", "in a body", "in chunks"],
)
def test_line_ends_are_dropped_between_requests_and_nowhere_else(front_end, parts):
    with connect(front_end) as connection:
        assert [exchange(connection, *parts)[0] for _ in range(2)] == [200, 200]


def test_a_request_may_name_the_whole_url(front_end):
    with connect(front_end) as connection:
        get = b"GET %b/v1/move?n=26&k=5&M=7 HTTP/1.1\r\nHost: x\r\n\r\n" % front_end.url.encode()
        assert exchange(connection, get)[1]["move"] == 1


def test_an_old_client_that_asks_to_keep_alive_is_not_left_waiting(front_end):
    with connect(front_end) as connection:
        connection.sendall(b"GET /healthz HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n")
        assert b"connection: close" in connection.makefile("rb").read()


EARLY_REFUSALS = [
    (401, "/v1/validate", "wrong", MAX_BODY_BYTES),
    (404, "/v1/nothing", "sesame", MAX_BODY_BYTES),
    (405, "/v1/move", "sesame", MAX_BODY_BYTES),
    (422, "/v1/validate?size=4", "sesame", MAX_BODY_BYTES),
    (413, "/v1/validate", "sesame", 2 * MAX_BODY_BYTES),
]


def test_nginx_as_documented_passes_on_early_refusals(launch):
    server = launch.front_end(api_keys="sesame", root_path="/oracle")
    # With a higher limit, so that the 413 is ours.
    location = documented_location(server).replace(" 4m", " 8m")
    # Only the newest nginx keeps its connections to us open by default.
    url = start_nginx(launch, location.replace("}", "proxy_set_header Connection close; }"))
    with httpx.Client(base_url=f"{url}/oracle", trust_env=False) as http:
        for status, path, key, size in EARLY_REFUSALS * 5:
            reply = http.post(path, content=bytes(size), headers={"x-api-key": key})
            assert (reply.status_code, reply.headers["content-type"]) == (
                status,
                "application/problem+json",
            )


def test_nginx_as_documented_compresses_and_keeps_caching_working(launch):
    url = start_nginx(launch, documented_location(launch.front_end(root_path="/oracle")))
    with httpx.Client(base_url=f"{url}/oracle", trust_env=False) as http:
        reply = http.post("/v1/review", json={"board": list("abcdef") * 2, "flips": [0, 1] * 30})
        assert reply.num_bytes_downloaded < len(reply.content) / 8
        tag = http.get("/v1/table?n=8").headers["etag"]
        assert http.get("/v1/table?n=8", headers={"if-none-match": tag}).status_code == 304


def test_after_an_early_refusal_a_connection_is_usable_and_closed_when_idle(launch):
    with connect(launch.front_end(api_keys="sesame", keep_alive_seconds=1)) as connection:
        for status, path, key, size in EARLY_REFUSALS:
            head = f"POST {path} HTTP/1.1\r\nHost: x\r\nx-api-key: {key}\r\nContent-Length: {size}"
            assert exchange(connection, head.encode() + b"\r\n\r\n", bytes(size))[0] == status
        assert connection.recv(1) == b""


@pytest.mark.parametrize("expect", [b"", b"Expect: 100-continue\r\n"])
def test_a_body_that_does_not_come_is_refused_and_its_connection_closed(front_end, expect):
    with connect(front_end) as connection:
        connection.sendall(POST + expect + b"Content-Length: 5000000\r\n\r\n")
        assert connection.makefile("rb").read().startswith(b"HTTP/1.1 413")


def test_only_so_much_of_a_refused_body_is_read(front_end):
    with connect(front_end) as connection:
        connection.sendall(POST + b"Content-Length: %d\r\n\r\n" % (3 * MOST_DROPPED_BYTES))
        with pytest.raises(ConnectionError):
            connection.sendall(bytes(3 * MOST_DROPPED_BYTES))


def test_connect_is_refused(front_end):
    with connect(front_end) as connection:
        assert exchange(connection, b"CONNECT localhost:1 HTTP/1.1\r\nHost: x\r\n\r\n")[0] == 405


@pytest.mark.parametrize(
    ("lines", "length", "status"),
    [
        (1, 16_000, 200),
        (4, 16_000, 200),
        (95, 9, 200),
        (1, 16_400, 400),
        (5, 14_000, 400),
        (100, 9, 400),
    ],
)
def test_headers_up_to_the_stated_limits_are_read(front_end, lines, length, status):
    with connect(front_end) as connection:
        connection.sendall(POST + (b"x: " + b"y" * length + b"\r\n") * lines + SIZED + BODY)
        assert connection.recv(12) == b"HTTP/1.1 %d" % status


@pytest.mark.parametrize("api_keys", ["", "sesame"])
@pytest.mark.parametrize(
    ("start", "repeated"),
    [
        (POST + b"x: ", b"y"),
        (POST, b"a:b\r\n"),
        (b"GET /", b"y"),
        (POST + CHUNKED[:-2], b"a:b\r\n"),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n1;", b"y"),
    ],
    ids=["a header", "headers", "a path", "trailers", "a chunk's extension"],
)
def test_an_endless_part_of_a_request_is_cut_off(launch, api_keys, start, repeated):
    server = launch.front_end(api_keys=api_keys)
    with connect(server) as connection:
        connection.sendall(start)
        time.sleep(0.1)  # So that a refusal of the key is sent first.
        with pytest.raises(ConnectionError):
            connection.sendall(repeated * (30_000_000 // len(repeated)))
    assert server.http.get("/healthz").is_success
    assert "Traceback" not in server.log


def test_an_offer_to_upgrade_is_not_worth_a_line_in_the_log(front_end):
    with connect(front_end) as connection:
        exchange(connection, POST + OFFER + SIZED + BODY)
    assert "upgrade" not in front_end.log.lower()


def test_an_old_connection_is_closed_so_that_new_front_ends_get_their_share(launch):
    with connect(launch.front_end(connection_age_seconds=1)) as connection:
        time.sleep(1.1)
        connection.sendall(POST + SIZED + BODY)
        assert b"connection: close" in connection.makefile("rb").read().lower()


@pytest.mark.parametrize("host", ["::", "localhost"])
def test_both_transports_listen_on_the_same_families(launch, host):
    server = launch.front_end(host=host)
    named = {each[4][0] for each in socket.getaddrinfo("localhost", 0)}
    for ip in ("127.0.0.1", "::1") if host == "::" else named:
        at = f"[{ip}]" if ":" in ip else ip
        assert httpx.get(
            f"http://{at}:{urlsplit(server.url).port}/readyz", trust_env=False
        ).is_success
        client = Grpc(f"{at}:{server.grpc_address.rpartition(':')[2]}")
        assert client.ask("move", {"n": 26, "k": 5, "M": 7})["move"] == 1


def test_an_idle_connection_outlasts_a_reveal_unless_set_otherwise(front_end, launch):
    with connect(front_end) as usual, connect(launch.front_end(keep_alive_seconds=1)) as short:
        for connection in (usual, short):
            exchange(connection, POST + SIZED + BODY)
        time.sleep(5.2)
        assert short.recv(1) == b""
        assert exchange(usual, POST + SIZED + BODY)[0] == 200


def test_replies_are_not_delayed_on_the_standard_event_loop():
    async def option_of_an_accepted_connection():
        accepted = asyncio.Queue()
        (listener,) = listen("127.0.0.1", 0, "--port")
        async with await asyncio.start_server(lambda _, w: accepted.put_nowait(w), sock=listener):
            with socket.create_connection(listener.getsockname()):
                writer = await accepted.get()
                ours = writer.get_extra_info("socket")
                option = ours.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
                writer.close()
                return option

    # In a thread of its own, since Playwright may be running a loop in this one.
    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, option_of_an_accepted_connection()).result()


def test_head_passes_a_preflight(front_end):
    asks = {"origin": "https://game.example", "access-control-request-method": "HEAD"}
    assert front_end.http.options("/v1/move", headers=asks).status_code == 200
    assert front_end.http.head("/v1/move?n=3&k=0").status_code == 200


@pytest.mark.parametrize(
    ("setting", "prefix"), [("games/oracle/", "/games/oracle"), ("/v1", "/v1")]
)
def test_every_address_stays_under_the_prefix(launch, setting, prefix):
    http = launch.front_end(root_path=setting).http
    for left_on in ("", prefix):
        assert http.get(f"{left_on}/v1/move?n=3&k=0").is_success
        assert http.post(f"{left_on}/v1/validate/", content=BODY).is_success
        created = http.post(f"{left_on}/v1/simulations", json={"n": 2, "players": [{}, {}]})
        assert created.headers["location"] == f"{prefix}/v1/simulations/{created.json()['id']}"
        assert http.get(f"{left_on}/openapi.json").json()["servers"] == [{"url": prefix}]
        assert f'<base href="{prefix}/">' in http.get(left_on or "/").text
        links = re.findall(
            r"""(?:href=|src=|url: )["']([^"']+)""", http.get(f"{left_on}/docs").text
        )
        assert len(links) >= 3
        assert all(link.startswith(f"{prefix}/") and http.get(link).is_success for link in links)


def test_a_prefix_must_be_a_path(launch):
    result = launch.cli("serve", root_path="https://game.example/oracle")
    assert (result.returncode, "such as /oracle" in result.stderr) == (2, True)


def test_a_cached_move_is_the_same_reply_however_it_is_sent(launch):
    server = launch.front_end()
    first, *later = (server.http.get("/v1/move?n=9&k=1") for _ in range(3))
    for reply in later:
        assert (reply.content, dict(reply.headers) | {"date": ""}) == (
            first.content,
            dict(first.headers) | {"date": ""},
        )
    assert server.metric("requests_total", outcome="ok") == 3

    kept = b"GET /v1/move?n=9&k=1 HTTP/1.1\r\nHost: x\r\n"
    with connect(server) as connection:
        exchange(connection, kept + b"\r\n")
        # Pipelined replies keep their order, and a request to close is honoured.
        connection.sendall(
            kept + b"\r\n" + POST + SIZED + BODY + kept + b"Connection: close\r\n\r\n"
        )
        replies = connection.makefile("rb").read()
    assert re.findall(rb'\r\n\r\n{"(\w+)"', replies) == [b"n", b"legal", b"n"]

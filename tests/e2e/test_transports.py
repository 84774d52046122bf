"""What REST and gRPC must do alike."""

import json

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from memory_oracle.operations.catalog import OPERATIONS
from memory_oracle.v1 import oracle_pb2, oracle_pb2_grpc
from tests.support.clients import without_nulls
from tests.support.reference import PACK, TURNS

SERVICE = "memory_oracle.v1.OracleService"


@pytest.fixture(params=["rest", "grpc"])
def client(request, front_end):
    return getattr(front_end, request.param)


def test_the_headline_answer(client):
    answer = client.ask("move", {"n": 26, "k": 5, "M": 7})
    assert (answer["move"], answer["name"]) == (1, "one_new")
    assert round(answer["value"], 10) == 0.0564226352
    assert [each["move"] for each in answer["moves"]] == [1, 2, 0]


def test_an_exact_value(client):
    assert client.ask("move", {"n": 4, "k": 0, "exact": True})["value_exact"] == "-4/35"


@pytest.mark.parametrize("case", TURNS, ids=lambda case: case["what"])
def test_reference_turns(client, case):
    expect = case["expect"]
    if "status" in expect:
        status = client.refusal("validate", case["request"]).status
        assert status in (expect["status"], grpc.StatusCode.INVALID_ARGUMENT)
        return
    answer = client.ask("validate", case["request"])
    found = answer | answer["state"] | (answer["violation"] or {"code": None})
    assert {name: found[name] for name in expect} == expect
    assert answer["legal"] == (expect["code"] is None)


def test_a_state_goes_back_as_start_in_mid_attempt(client):
    game = {"match": "rank", "board": PACK}
    flips = [0, 1, 4, {"position": 8, "at_ms": 0.5}, 4]
    state = client.ask("validate", game | {"flips": flips})["state"]
    resumed = client.ask("validate", game | {"start": state, "flips": [8]})
    assert resumed["state"] == client.ask("validate", game | {"flips": [*flips, 8]})["state"]


EVERY_RULE = {
    "match": "rank",
    "board": ["9H", "X1", "bomb", "9S", "X2"],
    "players": 3,
    "jokers": True,
    "duds": ["bomb"],
    "sides": [0, 0, 0, 1, 1],
    "flips": [
        {"event": "show", "position": 4},
        2,
        {"event": "skip"},
        {"event": "leave", "player": 1},
        1,
    ],
}
NEW_EVENTS = {
    "board": list("abcabc"),
    "flips": [
        *({"event": "show"}, 0, 3, {"event": "shuffle", "board": [None, "c", "c", None, "b", "b"]}),
        *({"event": "show", "position": 2, "player": 1}, 1, 4, 5),
    ],
}
EXAMPLES = [
    (operation.name, body)
    for operation in OPERATIONS
    for body in operation.examples.values()
    if not operation.creates
]


@pytest.mark.parametrize(
    ("operation", "question"),
    [
        *EXAMPLES,
        ("move", {"n": 6, "k": 0, "M": 0, "exact": True}),
        ("move", {"n": 1000, "k": 600}),
        ("move", {"n": 8, "k": 5, "M": 7, "objective": "win", "lead": -1}),
        ("move", {"n": 5, "k": 0, "objective": "solo", "exact": True}),
        ("table", {"n": 100}),
        ("table", {"n": 9, "M": 4, "objective": "WIN", "lead": 2}),
        ("advise", {"board": PACK, "match": "rank", "players": 3, "flips": [0, 9], "seed": 0}),
        *((operation, EVERY_RULE) for operation in ("validate", "review")),
        ("advise", EVERY_RULE | {"seed": 1}),
        *((operation, NEW_EVENTS) for operation in ("validate", "review", "play")),
        ("advise", NEW_EVENTS | {"seed": 1}),
        ("rate", {"games": [NEW_EVENTS | {"player": 1}, EVERY_RULE]}),
        ("rate", {}),
        ("par", {"size": 52, "group_size": 4, "level": 0}),
        ("par", {"size": 9, "duds": ["x"], "M": 9, "preview": True}),
        ("advise", {"size": 24, "M": 7, "opponent": {"M": 5}, "seed": 1}),
        (
            "review",
            {
                "board": list("abcabc"),
                "flips": [0, 1, 0],
                "opponent": {"M": 2, "strategy": "one_new"},
            },
        ),
        (
            "play",
            {"board": list("abcabc"), "bots": [{"player": 0, "opponent": {"M": 2}}], "seed": 1},
        ),
        ("advise", EVERY_RULE | {"seed": 1, "level": 0}),
        (
            "play",
            EVERY_RULE | {"seed": 1, "bots": [{"player": 0, "M": 0}, {"player": 2, "level": 2.5}]},
        ),
        (
            "play",
            {
                "board": PACK,
                "match": "rank",
                "seed": 1,
                "bots": [{"player": p, "level": 0} for p in (0, 1)],
            },
        ),
        ("validate", {"board": list("ababab"), "group_size": 3, "turn_all": True, "flips": [0, 1]}),
        ("validate", {"board": [1, None, 1, "é", "é"], "players": 3, "flips": [0, 2, 3, 4]}),
    ],
)
def test_equal_answers(front_end, operation, question):
    over_rest = front_end.rest.ask_patiently(operation, question)
    assert without_nulls(front_end.grpc.ask(operation, question)) == without_nulls(over_rest)


@pytest.mark.parametrize(
    ("operation", "question", "code", "words"),
    [
        ("move", {"n": 26}, "invalid_request", "k: this field is required"),
        ("move", {"n": 9, "k": 8, "M": 7}, "invalid_request", "k: 8 single cards"),
        ("move", {"n": 9, "k": 0, "objective": "fun"}, "invalid_request", "objective: 'fun'"),
        ("move", {"n": 201, "k": 0, "exact": True}, "invalid_request", "give 1 to 200"),
        ("table", {"n": 500}, "too_many_rows", "memory-oracle table 500"),
        ("move", {"n": 101, "k": 0, "objective": "win"}, "invalid_request", "give 1 to 100"),
        ("move", {"n": 9, "k": 0, "lead": 1}, "invalid_request", "lead: objective margin"),
        ("move", {"n": 9, "k": 0, "objective": "win", "exact": True}, "invalid_request", "exact:"),
        ("advise", {"board": [1, 1], "flips": [0, 0]}, "illegal_flip", "flips[1]: illegal flip"),
        ("advise", {"board": [1, 1], "flips": [0, 1]}, "game_finished", "flips[1]: this takes"),
        ("review", {"board": [1, 1], "flips": [0, 0]}, "illegal_flip", "flips[1]: illegal flip"),
        ("advise", {"size": 2, "level": 4, "M": 7}, "invalid_request", "give one of them"),
        ("advise", {"size": 2, "opponent": {"M": -1}}, "invalid_request", "opponent.M: -1"),
        ("play", {"size": 2}, "invalid_setup", "ask advise"),
        ("play", {"board": [1, 1], "bots": [{"player": 1, "level": 11}]}, "invalid_request", "10"),
        ("par", {"size": 202}, "invalid_request", "at most 200"),
        ("rate", {"games": [{"size": 2, "player": 2}]}, "invalid_request", "games[0].player"),
        (
            "rate",
            {"games": [{"board": [1, 1], "flips": [0, 0]}]},
            "illegal_flip",
            "games[0].flips[1]",
        ),
        (
            "validate",
            {"size": 2, "flips": [{"event": "show"}]},
            "invalid_setup",
            "deal must be known",
        ),
        ("validate", {}, "invalid_setup", "board: neither"),
        ("validate", {"board": PACK}, "invalid_setup", '"match": "rank"'),
        ("validate", {"size": 4, "flips": [{}]}, "invalid_request", "flips[0].position"),
    ],
)
def test_equal_refusals(front_end, operation, question, code, words):
    over_rest = front_end.rest.refusal(operation, question)
    over_grpc = front_end.grpc.refusal(operation, question)
    assert (over_rest.status, over_grpc.status) == (422, grpc.StatusCode.INVALID_ARGUMENT)
    assert over_rest.code == over_grpc.code == code
    assert over_rest.detail == over_grpc.detail
    assert words in over_rest.detail


@pytest.mark.parametrize(
    ("wire", "words"),
    [
        (b"\xff\xff\xff", "not a GetMoveRequest"),
        (oracle_pb2.GetMoveRequest(n=3, k=0).SerializeToString() + b"\x78\x01", "field number 15"),
    ],
)
def test_grpc_refuses_a_message_that_it_cannot_wholly_read(front_end, wire, words):
    with pytest.raises(grpc.RpcError) as refusal:
        front_end.grpc.channel.unary_unary(f"/{SERVICE}/GetMove")(wire)
    assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert words in refusal.value.details()


@pytest.mark.parametrize("service", ["", SERVICE])
def test_grpc_health(front_end, service):
    check = health_pb2_grpc.HealthStub(front_end.grpc.channel).Check
    status = check(health_pb2.HealthCheckRequest(service=service)).status
    assert status == health_pb2.HealthCheckResponse.SERVING


def test_grpc_reflection(front_end):
    database = ProtoReflectionDescriptorDatabase(front_end.grpc.channel)
    assert SERVICE in database.get_services()
    assert database.FindFileContainingSymbol(SERVICE).service[0].method[0].name == "GetMove"


def test_requests_are_counted_and_no_label_takes_a_clients_value(launch):
    server = launch.front_end()
    for client in (server.rest, server.grpc):
        client.ask("move", {"n": 26, "k": 5})
        client.refusal("move", {"n": 26, "k": 5, "objective": "canary"})
    server.http.get("/canary")
    for transport in ("rest", "grpc"):
        for outcome in ("ok", "invalid_request"):
            labels = {"transport": transport, "operation": "move", "outcome": outcome}
            assert server.metric("requests_total", **labels) == 1
            assert server.metric("request_seconds_count", **labels) == 1
    assert "canary" not in server.http.get("/metrics").text


def test_a_peek_goes_back_in_a_snapshot_with_the_new_board(client):
    state = client.ask("validate", NEW_EVENTS)["state"]
    assert state["peeks"] == [{"position": 2, "card": "c", "player": 1, "turn": 0}]
    resumed = {"board": NEW_EVENTS["flips"][3]["board"], "start": state, "seed": 1}
    assert client.ask("advise", resumed) == client.ask("advise", NEW_EVENTS | {"seed": 1})


def test_grpc_reflection_v1(front_end):
    ask = front_end.grpc.channel.stream_stream(
        "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
        reflection_pb2.ServerReflectionRequest.SerializeToString,
        reflection_pb2.ServerReflectionResponse.FromString,
    )
    (answer,) = ask(iter([reflection_pb2.ServerReflectionRequest(list_services="")]))
    assert SERVICE in [service.name for service in answer.list_services_response.service]


def test_grpcs_own_retries_wait_as_they_are_told(launch):
    server = launch.front_end(table_wait_seconds=0.01)
    # Left to itself, this client would wait for an hour.
    policy = {"maxAttempts": 2, "initialBackoff": "3600s", "maxBackoff": "3600s"}
    policy |= {"backoffMultiplier": 1, "retryableStatusCodes": ["UNAVAILABLE"]}
    config = json.dumps({"methodConfig": [{"name": [{}], "retryPolicy": policy}]})
    options = [("grpc.service_config", config), ("grpc.enable_http_proxy", 0)]
    stub = oracle_pb2_grpc.OracleServiceStub(grpc.insecure_channel(server.grpc_address, options))
    with launch.holding_jobs(), pytest.raises(grpc.RpcError, match="table_pending"):
        stub.Advise(oracle_pb2.AdviseRequest(match="rank", size=52, m=3), timeout=30)
    assert server.metric("requests_total", outcome="table_pending") == 2


def test_a_rating_is_kept_from_call_to_call(client):
    count = {"size": 16, "players": 1, "attempts": 19}
    first = client.ask("rate", {"games": [count]})
    assert first["games"][0]["left_out_of_luck"] == "count_only"
    rating = {name: first[name] for name in ("level", "low", "high")}
    second = client.ask("rate", {"rating": rating, "games": [count]})
    assert second["level"] == client.ask("rate", {"games": [count] * 2})["level"]
    assert second["high"] - second["low"] < first["high"] - first["low"]

    game = {"size": 16, "bots": [{"player": 1, "level": 5}], "ratings": [rating, None]}
    assert client.ask("forecast", game)["ratings"] == [rating, None]
    with_doubt, certain = (
        client.ask("par", {"size": 16} | who)["stars"][-1]["attempts"]
        for who in ({"rating": rating}, {"level": rating["level"]})
    )
    assert with_doubt > certain


RATING = {"level": 5, "low": 4, "high": 6}
ALONE = {"size": 16, "players": 1}


@pytest.mark.parametrize(
    ("operation", "body", "words"),
    [
        ("rate", {"rating": RATING | {"low": 5.5}}, "rating: the interval from 5.5 to 6 does not"),
        ("rate", {"games": [ALONE | {"attempts": 7}]}, "games[0].attempts: 7 cannot clear 8"),
        (
            "rate",
            {"games": [{"board": [1, 1], "players": 1, "attempts": 1, "flips": [0]}]},
            "games[0].attempts: a count stands for a whole game",
        ),
        ("par", ALONE | {"rating": RATING, "level": 5}, "rating: rating and level both"),
        ("forecast", ALONE | {"ratings": [RATING], "levels": [5]}, "ratings[0]: player 0 has both"),
        (
            "review",
            ALONE | {"ratings": [RATING], "bots": [{"player": 0, "level": 5}]},
            "ratings[0]: player 0 has a bot",
        ),
    ],
)
def test_a_bad_rating_is_refused_with_its_field(client, operation, body, words):
    assert client.refusal(operation, body).detail.startswith(words)


def test_a_private_peek_counts_only_for_the_player_who_asks(client):
    flips = [0, 1, {"event": "show", "position": 3, "player": 1}]
    game = {"board": list("abccab"), "flips": flips, "levels": [9, 9]}
    for operation in ("forecast", "review"):
        assert client.ask(operation, game)["basis"] == "approximate"
        assert client.ask(operation, game | {"player": 1})["basis"] == "simulated"

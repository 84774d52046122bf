"""What only HTTP has: query strings, raw bodies, caching, CORS and OpenAPI."""

import csv
import json

import pytest

GAME = {"board": ["a", "b", "a", "b"], "flips": [0, 2]}


@pytest.fixture
def http(front_end):
    return front_end.http


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("m=7", "M=7"),
        ("M=7&m=7", "M=7"),
        ("M=7&_=1734", "M=7"),
        ("M=7&objective=Margin", "M=7"),
        ("M=", ""),
        ("M=null", ""),
        ("M=INF", ""),
    ],
)
def test_forgiven_parameters(http, written, clean):
    reply = http.get(f"/v1/move?n=26&k=5&{written}")
    assert reply.status_code == 200
    assert reply.json() == http.get(f"/v1/move?n=26&k=5&{clean}").json()


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("n=26&k=5&mem=7", "mem"),
        ("n=26&k=5&M=7&m=8", "M"),
        ("n=26&k=5&M=7&m=", "M"),
        ("n=26&n=27&k=5", "n"),
        ("n=2.5&k=0", "n"),
        ("n=nan&k=0", "n"),
        ("n=%ff&k=0", "n"),
        ("n=1001&k=0", "n"),
        ("n=26&k=5&M=-1", "M"),
        ("n=26&k=5&exact=perhaps", "exact"),
        ("n=26&k=5&format=csv", "format"),
    ],
)
def test_refused_parameters(http, query, field):
    reply = http.get(f"/v1/move?{query}")
    assert (reply.status_code, reply.json()["field"]) == (422, field)
    assert reply.json()["detail"].startswith(f"{field}: ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("content_type", ["text/plain", "application/x-www-form-urlencoded"])
def test_a_body_is_json_whatever_it_claims(http, encoding, content_type):
    body = json.dumps(GAME).encode(encoding)
    reply = http.post("/v1/validate", content=body, headers={"content-type": content_type})
    assert reply.json()["state"]["scores"] == [1, 0]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "body: it is empty"),
        (b'{"size": 4,}', "trailing comma"),
        (b"{\n// the deal\n}", "no comments, but one starts at line 2, column 1"),
        (b"[]", "body: a list does not fit"),
        (b"null", "body: null does not fit"),
        (b'{"board": ["\xe9"]}', "not UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(b'{"size": %b}' % (b"9" * 5000), "too many digits", id="long"),
        (b'{"size": NaN}', "size: NaN"),
        (b'{"size": 4, "players": true}', "players: true"),
        (b'{"size": 4, "size": 6}', "size: it is given twice"),
        (b'{"size": 4, "flip": []}', "flip: there is no such field"),
        (b'{"size": 4, "\\ud800": 1}', "there is no such field"),
        (b'{"size": 4, "{message}": 1}', "{message}: there is no such field"),
        (b'{"board": ["\\ud800", "\\ud800"]}', "board[0]: the text is not valid"),
        (b'{"board": [1.5, true]}', "board[0]: a card is a string"),
        (b'{"size": 4, "flips": [{"position": 0, "face": "a"}]}', "flips[0].face: there is no"),
        (b'{"size": 4, "flips": [{"position": 0, "at_ms": 1e999}]}', "flips[0].at_ms"),
        (b'{"size": 4, "flips": [null]}', "flips[0].position"),
    ],
)
def test_refused_bodies(http, body, words):
    reply = http.post("/v1/validate", content=body)
    assert reply.status_code == 422
    assert words in reply.json()["detail"]


def test_a_parameter_beside_a_body_is_refused(http):
    assert http.post("/v1/validate?players=3", json=GAME).json()["field"] == "players"


def test_unknown_paths_and_methods_are_problems(http):
    assert http.get("/v1/moves").json()["code"] == "not_found"
    reply = http.get("/v1/validate")
    assert (reply.json()["code"], reply.headers["allow"]) == ("method_not_allowed", "POST")


def test_csv_has_the_rows_of_json(http):
    reply = http.get("/v1/table?n=8&M=7&format=CSV")
    assert reply.headers["content-type"].startswith("text/csv")
    rows = [{k: float(v) for k, v in row.items()} for row in csv.DictReader(reply.iter_lines())]
    assert rows == http.get("/v1/table?n=8&M=7").json()["rows"]


@pytest.mark.parametrize("url", ["/v1/move?n=9&k=2", "/v1/table?n=9"])
def test_answers_are_cached_for_at_most_a_day_and_then_revalidated(http, url):
    reply = http.get(url)
    assert 0 < int(reply.headers["cache-control"].split("max-age=")[1]) <= 86400
    etag = reply.headers["etag"]
    again = http.get(url, headers={"if-none-match": f'"old", W/{etag}'})
    assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", etag)
    assert http.get(f"{url}&M=2", headers={"if-none-match": etag}).status_code == 200


def test_a_browser_game_may_call(http):
    origin = {"origin": "https://game.example"}
    asks = {"access-control-request-method": "POST", "access-control-request-headers": "x-api-key"}
    assert http.options("/v1/validate", headers=origin | asks).status_code == 200
    for url in ("/v1/move?n=3&k=0", "/v1/move?n=3&k=0", "/v1/move?n=3"):
        assert http.get(url, headers=origin).headers["access-control-allow-origin"] == "*"


def test_every_openapi_example_works(http):
    tried = 0
    for path, methods in http.get("/openapi.json").json()["paths"].items():
        if "get" in methods and "{" not in path:
            given = {
                p["name"]: p["example"] for p in methods["get"]["parameters"] if "example" in p
            }
            assert http.get(path, params=given).is_success
            tried += 1
        if "post" in methods:
            content = methods["post"]["requestBody"]["content"]["application/json"]
            for example in content["examples"].values():
                reply = http.post(path, json=example["value"])
                assert reply.is_success
                tried += 1
    assert tried >= 4


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics", "/docs"])
def test_the_other_pages(http, path):
    assert http.get(path).status_code == 200


def parts_of(schema):
    if isinstance(schema, dict):
        yield schema
    for part in (
        schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ()
    ):
        yield from parts_of(part)


def test_every_field_in_openapi_has_one_plain_type(http):
    document = http.get("/openapi.json").json()
    schemas = document["components"]["schemas"]
    del schemas["FlipOrPosition"]
    for part in parts_of([schemas, document["paths"]]):
        forms = [*part.get("anyOf", []), *part.get("oneOf", [])]
        types = part["type"] if isinstance(part.get("type"), list) else []
        assert (
            len([form for form in (*forms, *types) if form not in ("null", {"type": "null"})]) <= 1
        ), part
    fields = schemas["AdviseRequest"]["properties"]
    assert (fields["board"]["items"]["type"], fields["M"]["type"]) == (
        "string",
        ["integer", "null"],
    )
    assert fields["seed"]["format"] == "int64"
    assert len({schema["title"] for schema in schemas.values()}) == len(schemas)


def test_openapi_has_the_librarys_descriptions_and_the_servers_bounds(http):
    schemas = http.get("/openapi.json").json()["components"]["schemas"]
    assert all(schemas[name]["description"] for name in ("State", "PlayAnswer", "RateAnswer"))
    least = schemas["Snapshot"]["properties"]["face_up_ages"]["items"]["minimum"]
    for age, status in ((least, 200), (least - 1, 422)):
        game = {"board": list("abab"), "start": {"face_up": 0, "face_up_ages": [age]}}
        assert http.post("/v1/validate", json=game).status_code == status


@pytest.mark.parametrize(
    ("fields", "cure"),
    [
        ({"aim": True}, "give a number"),
        ({"levels": [True, None]}, "give a number"),
        ({"ratings": [{"level": True, "low": 0, "high": 9}, None]}, "give a number"),
        ({"seed": True}, "give a whole number"),
    ],
)
def test_true_is_told_what_kind_of_number_fits(http, fields, cure):
    assert http.post("/v1/forecast", json={"size": 4} | fields).json()["detail"].endswith(cure)

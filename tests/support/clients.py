"""A REST client and a gRPC client with one interface, so that a test can run against both."""

import time

import grpc
import httpx
from google.protobuf.message_factory import GetMessageClass

from memory_oracle.v1 import oracle_pb2, oracle_pb2_grpc

OPERATIONS = {
    "move": ("GET", "/v1/move", "GetMove"),
    "table": ("GET", "/v1/table", "GetTable"),
    "validate": ("POST", "/v1/validate", "Validate"),
    "advise": ("POST", "/v1/advise", "Advise"),
    "play": ("POST", "/v1/play", "Play"),
    "review": ("POST", "/v1/review", "Review"),
    "forecast": ("POST", "/v1/forecast", "Forecast"),
    "par": ("POST", "/v1/par", "Par"),
    "rate": ("POST", "/v1/rate", "Rate"),
    "create_simulation": ("POST", "/v1/simulations", "CreateSimulation"),
    "get_simulation": ("GET", "/v1/simulations/{id}", "GetSimulation"),
}


class Refusal(Exception):
    def __init__(self, status, code, detail, retry_after):
        super().__init__(f"{status} {code}: {detail}")
        self.status, self.code, self.detail, self.retry_after = status, code, detail, retry_after


class Client:
    def refusal(self, operation, request, **options):
        try:
            answer = self.ask(operation, request, **options)
        except Refusal as refusal:
            return refusal
        raise AssertionError(f"it was answered: {str(answer)[:300]}")

    def ask_patiently(self, operation, request, seconds=180):
        """Asks again while the service says "not yet"."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                return self.ask(operation, request)
            except Refusal as refusal:
                if not refusal.retry_after or time.monotonic() > deadline:
                    raise
                time.sleep(0.1)


class Rest(Client):
    def __init__(self, url):
        self.http = httpx.Client(base_url=url, timeout=180, trust_env=False)

    def ask(self, operation, request, headers=None):
        method, path, _ = OPERATIONS[operation]
        if method == "POST":
            reply = self.http.post(path, json=request, headers=headers)
        else:
            query = {name: value for name, value in request.items() if f"{{{name}}}" not in path}
            reply = self.http.get(path.format(**request), params=query, headers=headers)
        document = reply.json()
        if reply.is_error:
            assert reply.headers["content-type"] == "application/problem+json"
            retry_after = reply.headers.get("retry-after")
            raise Refusal(reply.status_code, document["code"], document["detail"], retry_after)
        return document


class Grpc(Client):
    def __init__(self, address):
        self.channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
        self.stub = oracle_pb2_grpc.OracleServiceStub(self.channel)

    def ask(self, operation, request, headers=None):
        name, message = OPERATIONS[operation][2], as_message(operation, request)
        try:
            call = getattr(self.stub, name)
            return _as_json(call(message, timeout=180, metadata=list((headers or {}).items())))
        except grpc.RpcError as error:
            trailers = dict(error.trailing_metadata())
            code = trailers.get("problem-code")
            detail = error.details().removeprefix(f"{code}: ")
            raise Refusal(error.code(), code, detail, trailers.get("retry-after")) from None


def as_message(operation, request):
    methods = oracle_pb2.DESCRIPTOR.services_by_name["OracleService"].methods_by_name
    return GetMessageClass(methods[OPERATIONS[operation][2]].input_type)(**_for_protobuf(request))


def _for_protobuf(value, name=""):
    if name in ("flips", "turn") and isinstance(value, list):
        value = [flip if isinstance(flip, dict) else {"position": flip} for flip in value]
    if name == "levels":
        return [{"level": level} for level in value]
    if name == "ratings":
        return [rating or {} for rating in value]
    if name == "board":
        return ["" if card is None else str(card) for card in value]
    if isinstance(value, dict):
        return {key.lower(): _for_protobuf(item, key) for key, item in value.items()}
    return [_for_protobuf(item) for item in value] if isinstance(value, list) else value


def _as_json(message):
    document = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.is_repeated:
            value = [_as_json(item) if field.message_type else item for item in value]
        elif field.has_presence and not message.HasField(field.name):
            value = None
        elif field.message_type:
            value = _as_json(value)
        if field.name == "levels":
            value = [seat["level"] for seat in value]
        if field.name == "ratings":
            value = [None if rating["level"] is None else rating for rating in value]
        document["M" if field.name == "m" else field.name] = value
    return document


def without_nulls(value):
    """REST may leave out what protobuf leaves unset or empty."""
    if isinstance(value, dict):
        return {name: without_nulls(item) for name, item in value.items() if item not in (None, [])}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value

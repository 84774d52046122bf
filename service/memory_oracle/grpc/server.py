"""The gRPC server, with health and reflection. It runs on the same event loop as REST."""

from collections.abc import Awaitable, Callable
from typing import Any

import grpc
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2

from memory_oracle.base.errors import Problem, StartupError
from memory_oracle.grpc.codec import decode, encode
from memory_oracle.grpc.uploads import MAX_PENDING_CALLS, Uploads
from memory_oracle.operations.byte_quota import Reservation
from memory_oracle.operations.catalog import MOVE, OPERATIONS
from memory_oracle.operations.move_cache import MoveCache
from memory_oracle.operations.operation import Operation
from memory_oracle.operations.runner import Call, Runner
from memory_oracle.schemas.limits import MAX_BODY_BYTES
from memory_oracle.schemas.sizes import check_size
from memory_oracle.v1 import oracle_pb2

SERVICE = oracle_pb2.DESCRIPTOR.services_by_name["OracleService"]

Context = grpc.aio.ServicerContext[bytes, bytes]
Handler = Callable[[object, Context], Awaitable[bytes]]


class GrpcCall(Call[bytes]):
    """It takes and gives bytes, so that a message that cannot be read gets a clear status."""

    transport = "grpc"

    def __init__(self, operation: Operation[Any, Any], context: Context) -> None:
        self.operation = operation
        self.headers = [
            (name.encode(), value.encode() if isinstance(value, str) else value)
            for name, value in context.invocation_metadata() or ()
        ]
        self.wire: bytes | Problem = b""
        """The message, or why it was not read."""
        self._method = SERVICE.methods_by_name[operation.rpc]

    async def receive(self, reservation: Reservation) -> int:
        if isinstance(self.wire, Problem):
            raise self.wire
        check_size(size := len(self.wire))
        reservation.grow_to(size)
        return size  # A flip takes four bytes, and about as many steps.

    def decode(self) -> Any:
        assert isinstance(self.wire, bytes)
        return decode(GetMessageClass(self._method.input_type), self.wire)

    def encode(self, answer: Any) -> bytes:
        return encode(GetMessageClass(self._method.output_type), answer)

    def cancel_on_hang_up(self) -> None:
        """gRPC does that by itself."""


class GrpcServer:
    def __init__(self, runner: Runner, address: str, connection_age_seconds: int) -> None:
        options = [
            # Without this, a second server would silently share the port.
            ("grpc.so_reuseport", 0),
            # With room to spare, so that a message just too large gets REST's words.
            ("grpc.max_receive_message_length", 2 * MAX_BODY_BYTES),
            # Mobile clients ping to keep a connection open. By default they are cut off for it.
            ("grpc.keepalive_permit_without_calls", 1),
            ("grpc.http2.min_ping_interval_without_data_ms", 5000),
            ("grpc.max_connection_age_ms", 1000 * connection_age_seconds),
            # By default gRPC cancels calls unseen once 1,000 wait for us, or one has for 30 s.
            ("grpc.server.max_pending_requests", MAX_PENDING_CALLS),
            ("grpc.server.max_pending_requests_hard_limit", MAX_PENDING_CALLS),
            ("grpc.server_max_unrequested_time_in_server", 600),
            # Until we take a call, what is beyond an ordinary message stays with the client.
            ("grpc.http2.bdp_probe", 0),
            ("grpc.http2.lookahead_bytes", 16 * 1024),
        ]
        self._runner = runner
        self._moves = MoveCache("grpc", runner.access)
        self._uploads = Uploads()
        self._server = grpc.aio.server(options=options)
        # On the wire these are unary calls. As streams, we decide whether to read their message.
        handlers: dict[str, Any] = {
            each.rpc: grpc.stream_unary_rpc_method_handler(self._handler(each))
            for each in OPERATIONS
        }
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)]
        )
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        services = [SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(services, self._server)
        self._server.add_generic_rpc_handlers([_reflection_v1(services)])
        try:
            self.port = self._server.add_insecure_port(address)
        except RuntimeError:
            raise StartupError(f"cannot listen on {address}; change --grpc-port") from None

    async def start(self) -> None:
        await self._health.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
        await self._server.start()

    async def fail_health(self) -> None:
        await self._health.enter_graceful_shutdown()

    async def stop(self, grace_seconds: float) -> None:
        """Takes no more calls. Call it again to shorten the wait for open calls and streams."""
        await self._server.stop(grace_seconds)

    def _handler(self, operation: Operation[Any, Any]) -> Handler:
        async def handle(_: object, context: Context) -> bytes:
            call = GrpcCall(operation, context)
            # A caller without a key must not take anyone's turn to be read.
            if self._runner.access.admits(call.headers):
                call.wire = await self._uploads.read(context)
            position = call.wire if operation is MOVE and isinstance(call.wire, bytes) else None
            if position is not None and (cached := self._moves.get(position, call.headers)):
                return cached
            answer = await self._runner.answer(call)
            if isinstance(answer, Problem):
                # Clients retry only after an abort, and gRPC then keeps this frame for a while.
                refusal = _refusal(answer)
                del position, call, answer
                await context.abort(*refusal)
            if position is not None:
                self._moves.put(position, answer)
            return answer

        return handle


def _reflection_v1(services: list[str]) -> grpc.GenericRpcHandler:
    """The library offers only v1alpha. Its messages are the same on the wire."""
    method: Any = grpc.stream_stream_rpc_method_handler(
        reflection.aio.ReflectionServicer(services).ServerReflectionInfo,
        reflection_pb2.ServerReflectionRequest.FromString,
        reflection_pb2.ServerReflectionResponse.SerializeToString,
    )
    name = "grpc.reflection.v1.ServerReflection"
    return grpc.method_handlers_generic_handler(name, {"ServerReflectionInfo": method})


def _refusal(problem: Problem) -> tuple[grpc.StatusCode, str, tuple[tuple[str, str], ...]]:
    trailers = [("problem-code", problem.code.label)]
    if problem.retry_after:
        trailers.append(("retry-after", str(problem.retry_after)))
        trailers.append(("grpc-retry-pushback-ms", str(1000 * problem.retry_after)))
    status = grpc.StatusCode[problem.code.grpc_status]
    return status, f"{problem.code.label}: {problem.detail}", tuple(trailers)

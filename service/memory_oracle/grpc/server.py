"""The gRPC server, with health and reflection."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NoReturn

import grpc
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from memory_oracle.base.errors import Problem, StartupError
from memory_oracle.grpc.codec import decode, encode
from memory_oracle.operations.answer_cache import AnswerCache
from memory_oracle.operations.games import ADVISE, PLAY, REVIEW, VALIDATE
from memory_oracle.operations.moves import MOVE, TABLE
from memory_oracle.operations.operation import Operation
from memory_oracle.operations.outcomes import CountedRequest
from memory_oracle.operations.runner import MAX_BLOCKED_THREADS, Call, Oracle
from memory_oracle.operations.simulations import CREATE_SIMULATION, GET_SIMULATION
from memory_oracle.schemas.limits import MAX_BODY_BYTES
from memory_oracle.schemas.sizes import check_size
from memory_oracle.v1 import oracle_pb2

SERVICE = oracle_pb2.DESCRIPTOR.services_by_name["OracleService"]
METHODS: dict[str, Operation[Any, Any]] = {
    "GetMove": MOVE,
    "GetTable": TABLE,
    "Validate": VALIDATE,
    "Advise": ADVISE,
    "Play": PLAY,
    "Review": REVIEW,
    "CreateSimulation": CREATE_SIMULATION,
    "GetSimulation": GET_SIMULATION,
}
THREADS = MAX_BLOCKED_THREADS + 16
"""More than can be kept waiting, so that a quick call always finds one."""
LAST_BYTES_SECONDS = 2
SMALL_MESSAGE_BYTES = 6000
"""A flip may take just four bytes, so this can be as much work as a small JSON body."""

Handler = Callable[[bytes, grpc.ServicerContext], bytes]


class _Reflection(reflection.ReflectionServicer):
    """An open stream holds a thread for as long as its client likes, so it gets its own pool."""

    def ServerReflectionInfo(self, request_iterator: Any, context: Any) -> Any:
        return super().ServerReflectionInfo(request_iterator, context)

    ServerReflectionInfo.experimental_thread_pool = ThreadPoolExecutor(8, "reflection")  # type: ignore[attr-defined]


class GrpcServer:
    def __init__(self, oracle: Oracle, address: str) -> None:
        options = [
            # Without this, a second server would silently share the port.
            ("grpc.so_reuseport", 0),
            # With room to spare, so that a message just too large gets REST's words.
            ("grpc.max_receive_message_length", 2 * MAX_BODY_BYTES),
            # Mobile clients ping to keep a connection open. By default they are cut off for it.
            ("grpc.keepalive_permit_without_calls", 1),
            ("grpc.http2.min_ping_interval_without_data_ms", 5000),
        ]
        self._oracle = oracle
        self._server = grpc.server(ThreadPoolExecutor(THREADS, "grpc"), options=options)
        self._calls: set[grpc.ServicerContext] = set()
        handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            name: grpc.unary_unary_rpc_method_handler(self._handler(name)) for name in METHODS
        }
        self._server.add_registered_method_handlers(SERVICE.full_name, handlers)
        self._health = health.HealthServicer()
        self._health.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        services = (SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME)
        reflection_pb2_grpc.add_ServerReflectionServicer_to_server(
            _Reflection(services), self._server
        )
        try:
            self.port = self._server.add_insecure_port(address)
        except RuntimeError:
            raise StartupError(f"cannot listen on {address}; change --grpc-port") from None

    def start(self, loop: asyncio.AbstractEventLoop) -> None:
        """Calls that have to wait do so on this event loop."""
        self._loop = loop
        self._server.start()

    def fail_health(self) -> None:
        self._health.enter_graceful_shutdown()

    def stop(self, grace_seconds: float) -> None:
        """Waits for calls to the oracle, but not for health and reflection streams."""
        stopped = self._server.stop(grace_seconds)
        while self._calls and not stopped.wait(0.05):
            pass
        self._server.stop(LAST_BYTES_SECONDS).wait()

    def _handler(self, name: str) -> Handler:
        """It takes and gives bytes, so that a message that cannot be read gets a clear status."""
        oracle, operation, method = self._oracle, METHODS[name], SERVICE.methods_by_name[name]
        read = partial(decode, GetMessageClass(method.input_type))
        write = partial(encode, GetMessageClass(method.output_type))

        def handle(wire: bytes, context: grpc.ServicerContext) -> bytes:
            self._calls.add(context)
            try:
                with CountedRequest("grpc", operation.name):
                    oracle.access.check(_metadata(context))
                    check_size(len(wire))
                    small = len(wire) <= SMALL_MESSAGE_BYTES
                    call = Call(operation, partial(read, wire), write, small, blocks_a_thread=True)
                    answer = oracle.answer_now(call)
                    return self._answer_later(call, context) if answer is None else answer
            except Problem as problem:
                _abort(context, problem)
            finally:
                self._calls.remove(context)

        return _keeping(handle, oracle) if operation is MOVE else handle

    def _answer_later(self, call: Call[bytes], context: grpc.ServicerContext) -> bytes:
        answering = asyncio.run_coroutine_threadsafe(self._oracle.answer_later(call), self._loop)
        hang_up: Callable[[], Any] = answering.cancel
        if not context.add_callback(hang_up):
            hang_up()
        return answering.result()


def _keeping(handle: Handler, oracle: Oracle) -> Handler:
    kept: AnswerCache[bytes] = AnswerCache("grpc", oracle.access, len)

    def handle_or_repeat(wire: bytes, context: grpc.ServicerContext) -> bytes:
        answer = kept.get(wire, _metadata(context))
        if answer is None:
            answer = handle(wire, context)
            kept.put(wire, answer)
        return answer

    return handle_or_repeat


def _metadata(context: grpc.ServicerContext) -> Iterator[tuple[bytes, bytes]]:
    for name, value in context.invocation_metadata():
        yield name.encode(), value.encode() if isinstance(value, str) else value


def _abort(context: grpc.ServicerContext, problem: Problem) -> NoReturn:
    trailers = [("problem-code", problem.code.label)]
    if problem.retry_after:
        trailers.append(("retry-after", str(problem.retry_after)))
    context.set_trailing_metadata(tuple(trailers))
    status = grpc.StatusCode[problem.code.grpc_status]
    context.abort(status, f"{problem.code.label}: {problem.detail}")

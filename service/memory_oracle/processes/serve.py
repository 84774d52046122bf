"""A front end: REST and gRPC in one process, on one event loop."""

import asyncio
import ctypes
import logging
import math
import os
import platform
import signal
import socket
import sys
import time
from collections.abc import Callable

import uvicorn

from memory_oracle.base.errors import StartupError
from memory_oracle.base.logs import announce, log
from memory_oracle.base.metrics import PROCESS
from memory_oracle.base.settings import Settings
from memory_oracle.grpc.server import GrpcServer
from memory_oracle.operations.runner import Runner
from memory_oracle.processes.ports import address, check_free, listen
from memory_oracle.processes.wiring import open_runner
from memory_oracle.rest.app import create_app
from memory_oracle.rest.protocol import HttpProtocol

LAST_BYTES_SECONDS = 2
"""After the grace, for the last refusals to reach their clients."""
M_MMAP_THRESHOLD = -3


def serve(settings: Settings) -> None:
    PROCESS.labels("front_end").set(1)
    if settings.http_port == settings.grpc_port != 0:
        raise StartupError(f"REST and gRPC cannot share port {settings.http_port}; change one")
    listeners = listen(settings.host, settings.http_port, "--http-port")
    # gRPC reports a taken port in several lines of its own, so look first.
    check_free(settings.host, settings.grpc_port, "--grpc-port")
    # uvicorn warns of every request that it refuses, and of every offer to upgrade.
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)

    with open_runner(settings) as runner:
        rest = _rest_server(settings, runner)
        for stop_signal in (signal.SIGTERM, signal.SIGINT):
            # uvicorn takes these over while it serves, and raises them again when it has stopped.
            signal.signal(stop_signal, lambda *_: setattr(rest, "should_exit", True))
        with asyncio.Runner(loop_factory=rest.config.get_loop_factory()) as loop:
            loop.run(_serve(settings, runner, rest, listeners))
    log.info("stopped")
    # A thread may still be compiling or solving. Nobody waits for its result, but Python would.
    os._exit(0)


def _rest_server(settings: Settings, runner: Runner) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(runner, settings.cors_origins, settings.root_path),
        http=HttpProtocol,
        timeout_keep_alive=settings.keep_alive_seconds,
        limit_connection_max_age=settings.connection_age_seconds,
        timeout_lame_duck=math.ceil(settings.drain_seconds),
        timeout_graceful_shutdown=math.ceil(settings.grace_seconds) + LAST_BYTES_SECONDS,
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        lifespan="off",
        ws="none",
    )
    return uvicorn.Server(config)


async def _serve(
    settings: Settings, runner: Runner, rest: uvicorn.Server, listeners: list[socket.socket]
) -> None:
    grpc_address = address(settings.host, settings.grpc_port)
    grpc = GrpcServer(runner, grpc_address, settings.connection_age_seconds)
    await grpc.start()
    serving = asyncio.create_task(rest.serve(listeners))
    _tune_process()
    _announce(settings, listeners[0].getsockname()[1], grpc.port)
    await _until(lambda: rest.should_exit or serving.done())

    # During the drain both go on serving, so that load balancers have time to react.
    log.info("stopping")
    runner.ready = False
    await grpc.fail_health()
    await _until(lambda: rest.force_exit, settings.drain_seconds)
    stopping = asyncio.create_task(grpc.stop(settings.grace_seconds + LAST_BYTES_SECONDS))
    await _until(
        lambda: rest.force_exit or (serving.done() and not runner.busy), settings.grace_seconds
    )
    runner.give_up()
    # Open health and reflection streams are not worth the whole grace.
    await asyncio.gather(grpc.stop(LAST_BYTES_SECONDS), stopping, serving)


async def _until(condition: Callable[[], bool], seconds: float = math.inf) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        await asyncio.sleep(0.05)


def _tune_process() -> None:
    """Each setting is for a reason that `make bench` shows."""
    # A busy thread must hand the interpreter back to the event loop promptly (`neighbours`).
    sys.setswitchinterval(0.0001)
    if platform.libc_ver()[0] == "glibc":
        # By default each thread's heap keeps the space of the tables that it once held.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**20)


def _announce(settings: Settings, http_port: int, grpc_port: int) -> None:
    url = f"http://{address(settings.host, http_port)}"
    key = "-H 'x-api-key: YOUR_KEY' " if settings.api_keys else ""
    announce(
        "Memory Oracle is serving.",
        f"  REST  {url}  (play at /, reference at /docs)",
        f"  gRPC  {address(settings.host, grpc_port)}",
        f"  Try   curl {key}'{url}/v1/move?n=26&k=5&M=7'",
    )

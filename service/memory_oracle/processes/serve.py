"""A front end: REST and gRPC in one process."""

import asyncio
import signal
import socket
import time
from functools import partial
from types import FrameType

import uvicorn

from memory_oracle.base.errors import StartupError
from memory_oracle.base.logs import announce, log
from memory_oracle.base.metrics import PROCESS
from memory_oracle.base.settings import GRACE_SECONDS, Settings
from memory_oracle.grpc.server import GrpcServer
from memory_oracle.operations.runner import Oracle
from memory_oracle.processes.ports import address, listen
from memory_oracle.processes.tuning import tune_process
from memory_oracle.processes.wiring import open_oracle
from memory_oracle.rest.app import create_app
from memory_oracle.rest.protocol import HttpProtocol


def serve(settings: Settings) -> None:
    PROCESS.labels("front_end").set(1)
    host = settings.host
    if settings.http_port == settings.grpc_port != 0:
        raise StartupError(f"REST and gRPC cannot share port {settings.http_port}; change one")
    http_socket = listen(host, settings.http_port, "--http-port")
    # gRPC reports a taken port in several lines of its own, so look first.
    listen(host, settings.grpc_port, "--grpc-port").close()

    with http_socket, open_oracle(settings) as oracle:
        grpc_server = GrpcServer(oracle, address(host, settings.grpc_port))
        try:
            _FrontEnd(settings, oracle, grpc_server).run([http_socket])
        finally:
            grpc_server.stop(GRACE_SECONDS)
    log.info("stopped")


class _FrontEnd(uvicorn.Server):
    """On SIGTERM, fails readiness and serves a little longer, so that load balancers can react."""

    def __init__(self, settings: Settings, oracle: Oracle, grpc_server: GrpcServer) -> None:
        app, kept_reply = create_app(oracle, settings.cors_origins, settings.root_path)
        config = uvicorn.Config(
            app,
            http=partial(HttpProtocol, kept_reply),  # type: ignore[arg-type]
            timeout_keep_alive=settings.keep_alive_seconds,
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)
        self._settings = settings
        self._oracle = oracle
        self._grpc_server = grpc_server
        self._stop_at: float | None = None

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._grpc_server.start(asyncio.get_running_loop())
        tune_process()
        self._announce(self.servers[0].sockets[0].getsockname()[1])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.force_exit = self._stop_at is not None and sig == signal.SIGINT
        drain = self._settings.drain_seconds if sig == signal.SIGTERM else 0
        self._stop_at = time.monotonic() + drain

    async def on_tick(self, counter: int) -> bool:
        if self._stop_at is not None:
            if self._oracle.ready:
                log.info("stopping")
                self._oracle.ready = False
                self._grpc_server.fail_health()
            self.should_exit = time.monotonic() >= self._stop_at
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        grpc_stopping = asyncio.to_thread(self._grpc_server.stop, GRACE_SECONDS)
        await asyncio.gather(grpc_stopping, super().shutdown(sockets))

    def _announce(self, http_port: int) -> None:
        host = self._settings.host
        url = f"http://{address(host, http_port)}"
        key = "-H 'x-api-key: YOUR_KEY' " if self._oracle.access.restricted else ""
        announce(
            "Memory Oracle is serving.",
            f"  REST  {url}  (play at /, reference at /docs)",
            f"  gRPC  {address(host, self._grpc_server.port)}",
            f"  Try   curl {key}'{url}/v1/move?n=26&k=5&M=7'",
        )

"""The commands that keep running. They import their parts late, so that --help is quick."""

from pathlib import Path
from typing import Annotated

from typer import Option

from memory_oracle.base.logs import configure_logging
from memory_oracle.base.settings import Settings, load_settings


def _option(name: str, help: str) -> object:
    default = Settings.model_fields[name].default
    shown = str(default) if isinstance(default, int | str) else False
    return Option(help=f"{help} Also MEMORY_ORACLE_{name.upper()}.", show_default=shown)


Host = Annotated[str | None, _option("host", "The address to listen on.")]
RedisUrl = Annotated[str | None, _option("redis_url", "The Redis that all processes share.")]


def serve(
    host: Host = None,
    http_port: Annotated[int | None, _option("http_port", "The port for REST.")] = None,
    grpc_port: Annotated[int | None, _option("grpc_port", "The port for gRPC.")] = None,
    redis_url: RedisUrl = None,
    cache_dir: Annotated[
        Path | None, _option("cache_dir", "Where tables go without Redis.")
    ] = None,
) -> None:
    """Serve REST and gRPC. Redis is optional."""
    from memory_oracle.processes.serve import serve as run

    settings = load_settings(
        host=host,
        http_port=http_port,
        grpc_port=grpc_port,
        redis_url=redis_url,
        cache_dir=cache_dir,
    )
    configure_logging(settings)
    run(settings)


def worker(
    redis_url: RedisUrl = None,
    host: Host = None,
    metrics_port: Annotated[int | None, _option("metrics_port", "The port for metrics.")] = None,
) -> None:
    """Solve the common tables into Redis, then take jobs from front ends."""
    from memory_oracle.processes.worker import work

    settings = load_settings(redis_url=redis_url, host=host, metrics_port=metrics_port)
    configure_logging(settings)
    work(settings)

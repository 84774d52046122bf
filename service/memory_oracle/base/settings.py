"""Settings of `serve` and `worker`. Each is also a MEMORY_ORACLE_* environment variable."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from memory_oracle.base.errors import StartupError

PREFIX = "MEMORY_ORACLE_"
CACHE_DIR_BYTES = 2**30


def _split(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("["):
        raise ValueError("write a list with commas and no brackets: one,two")
    items = [item.strip() for item in value.split(",") if item.strip()]
    if not items:
        raise ValueError("the list is empty; give an item, or unset the variable")
    return items


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _path_prefix(value: str) -> str:
    path = value.strip().strip("/")
    segments = path.split("/") if path else []
    if not all(re.fullmatch(r"(?!\.+$)[\w.~@+-]+", part, re.ASCII) for part in segments):
        raise ValueError("give only the path, such as /oracle, in letters, digits and - _ . ~")
    return "".join(f"/{segment}" for segment in segments)


Port = Annotated[int, Field(ge=0, le=65535)]
Seconds = Annotated[float, Field(gt=0, le=3600)]
Commas = BeforeValidator(_split)
AnyCase = BeforeValidator(_lower)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    http_port: Port = 8000
    grpc_port: Port = 50051
    metrics_port: Port = 9108
    root_path: Annotated[str, AfterValidator(_path_prefix)] = ""
    keep_alive_seconds: int = Field(default=75, ge=1, le=86400)
    connection_age_seconds: int = Field(default=600, ge=1, le=86400)
    redis_url: SecretStr | None = None
    redis_maxmemory_policy: Annotated[str | None, AnyCase] = None
    redis_timeout_seconds: Seconds = 0.25
    # With less, the largest table and those solved ahead would push each other out for ever.
    redis_table_bytes: int = Field(default=256 * 2**20, ge=128 * 2**20)
    cache_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("memory-oracle"))
    cache_dir_bytes: int = Field(default=CACHE_DIR_BYTES, ge=2**20)
    cache_bytes: int = Field(default=128 * 2**20, ge=2**20)
    precompute: bool = True
    # Under the 30 s after which many clients give up, ours among them.
    table_wait_seconds: Seconds = 25.0
    queue_length: int = Field(default=50_000, ge=1)
    job_lease_seconds: Seconds = 15.0
    job_deadline_seconds: Seconds = 300.0
    drain_seconds: float = Field(default=1.0, ge=0, le=3600)
    grace_seconds: Seconds = 20.0
    api_keys: Annotated[list[SecretStr], NoDecode, Commas] = []
    cors_origins: Annotated[list[str], NoDecode, Commas] = ["*"]
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"
    log_format: Annotated[Literal["auto", "text", "json"], AnyCase] = "auto"


def load_settings(**flags: Any) -> Settings:
    """Flags that were given win over the environment."""
    try:
        settings = Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        flagged = flags.get(name) is not None
        source = f"--{name.replace('_', '-')}" if flagged else PREFIX + name.upper()
        # The value may be a secret, so it is left out.
        raise StartupError(f"{source}: {first['msg']}") from None
    # numba keeps compiled code beside the source or in the home folder. Both may be read-only.
    if not os.access(Path(__file__).parent, os.W_OK):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(settings.cache_dir.expanduser() / "compiled"))
    return settings

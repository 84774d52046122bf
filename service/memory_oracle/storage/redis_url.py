"""From a URL to a client for one Redis, a Sentinel group or a Cluster."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, cast
from urllib.parse import parse_qs, urlsplit

from redis import ConnectionPool, Redis, RedisCluster, Sentinel
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode
from redis.connection import parse_url
from redis.retry import Retry

from memory_oracle.base.errors import StartupError

_OPTIONS = ("db", "username", "password", "client_name", "sentinel_", "socket_", "ssl_")
_DEFAULT_PORTS = {"single": 6379, "sentinel": 26379, "cluster": 6379}


@dataclass(frozen=True)
class RedisAddress:
    topology: str
    nodes: list[tuple[str, int]]
    service: str
    options: dict[str, Any] = field(repr=False)
    sentinel_login: dict[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> "RedisAddress":
        try:
            address = cls._parse(url.strip())
            # Unknown options would otherwise fail only on the first command.
            ConnectionPool(**address.options).make_connection()
        except (ValueError, TypeError, KeyError):
            # The cause would quote the URL, and so the password.
            raise StartupError(
                "the Redis URL cannot be read; write it like redis://:password@host:6379/0 "
                "(rediss://, redis+sentinel://host,host/service and redis+cluster:// also work), "
                "percent-encode the password, and keep options to ssl_*, socket_* and sentinel_*"
            ) from None
        if address.topology == "cluster" and address.options["db"]:
            raise StartupError(
                "the Redis URL names a database, but a cluster has only database 0; "
                "take the number out of the URL"
            )
        return address

    @classmethod
    def _parse(cls, url: str) -> "RedisAddress":
        parts = urlsplit(url)
        scheme, _, topology = parts.scheme.partition("+")
        topology = topology or "single"
        if not all(name.startswith(_OPTIONS) for name in parse_qs(parts.query)):
            raise ValueError("such an option may change the form of replies")
        if scheme == "unix":
            return cls("single", [], "", dict(parse_url(url)), {})
        if "@" in parts.path + parts.query + parts.fragment:
            raise ValueError("part of the password was taken for the path")
        login, at, hosts = parts.netloc.rpartition("@")
        nodes = [
            (node.hostname or "localhost", node.port or _DEFAULT_PORTS[topology])
            for node in (urlsplit(f"//{host}") for host in hosts.split(","))
        ]
        service, database = "", parts.path.strip("/")
        if topology == "sentinel":
            service, _, database = database.partition("/")
        if (topology == "sentinel" and not service) or (topology == "single" and len(nodes) > 1):
            raise ValueError("the URL does not fit its scheme")
        options = dict(parse_url(f"{scheme}://{login}{at}host/{int(database or 0)}?{parts.query}"))
        del options["host"]
        sentinel_login = {
            name: options.pop(f"sentinel_{name}", None) for name in ("username", "password")
        }
        return cls(topology, nodes, service, options, sentinel_login)

    @property
    def public_name(self) -> str:
        return ",".join(f"{host}:{port}" for host, port in self.nodes) or self.options["path"]

    def without_secrets(self, text: str) -> str:
        for secret in (self.options.get("password"), self.sentinel_login.get("password")):
            text = text.replace(secret, "***") if secret else text
        return text

    def connect(self, timeout: float, learned: Iterable[tuple[str, int]] = ()) -> Redis:
        """`learned` are further cluster nodes or sentinels, in case those in the URL are dead."""
        known = list(dict.fromkeys([*self.nodes, *learned]))
        # redis-py's own retries turn one short timeout into many seconds.
        impatient: dict[str, Any] = {
            "socket_timeout": timeout,
            "socket_connect_timeout": timeout,
            "retry": Retry(NoBackoff(), 0),
        }
        options = impatient | self.options
        if self.topology == "single":
            for host, port in self.nodes:
                options |= {"host": host, "port": port}
            return Redis.from_pool(ConnectionPool(**options))

        options["ssl"] = options.pop("connection_class", None) is not None
        if self.topology == "cluster":
            del options["db"]
            nodes = [ClusterNode(host, port) for host, port in known]
            # It has the same commands, but no common base class.
            return cast(Redis, RedisCluster(startup_nodes=nodes, **options))
        tls = {name: value for name, value in options.items() if name.startswith("ssl")}
        sentinel = Sentinel(known, sentinel_kwargs=impatient | tls | self.sentinel_login)
        return cast(Redis, sentinel.master_for(self.service, **options))

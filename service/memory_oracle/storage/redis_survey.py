"""What a connected Redis can tell about itself. An account may lack the right to ask."""

from contextlib import suppress
from typing import Any

from redis import RedisCluster
from redis.exceptions import RedisError, ResponseError
from redis.sentinel import SentinelConnectionPool

_SAFE_POLICIES = (
    "noeviction",
    *(f"volatile-{by}" for by in ("lru", "lrm", "lfu", "random", "ttl")),
)
_SCHEMES = {
    "standalone": "redis://",
    "cluster": "redis+cluster://",
    "sentinel": "redis+sentinel://",
}


def other_nodes(client: Any) -> list[tuple[str, int]]:
    """Every node of a cluster, or the sentinels that the first one to answer knows."""
    if isinstance(client, RedisCluster):
        return [(node.host, node.port) for node in client.get_nodes()]
    pool = client.connection_pool
    if isinstance(pool, SentinelConnectionPool):
        for sentinel in pool.sentinel_manager.sentinels:
            with suppress(RedisError):
                return [
                    (s["ip"], s["port"]) for s in sentinel.sentinel_sentinels(pool.service_name)
                ]
    return []


def one_key_per_node(client: Any, stem: str) -> list[str]:
    if not isinstance(client, RedisCluster):
        return [stem]
    keys: dict[str, str] = {}
    for key in (f"{stem}:{number}" for number in range(1000)):
        if node := client.get_node_from_key(key):
            keys.setdefault(node.name, key)
        if len(keys) == len(client.get_primaries()):
            break
    return list(keys.values())


def evicted_keys(client: Any) -> int:
    return sum(node.get("evicted_keys", 0) for node in _info_of_each_node(client, "stats"))


def why_unsafe(client: Any, stated_policy: str | None = None) -> str | None:
    """The cure, unless this Redis is known never to evict a key that has no expiry."""
    for node in _info_of_each_node(client, "memory") or [{}]:
        policy = str(node.get("maxmemory_policy") or stated_policy or "")
        if not policy:
            return (
                "it does not say what it evicts; grant its user the command INFO (+info), "
                "or state its policy in MEMORY_ORACLE_REDIS_MAXMEMORY_POLICY"
            )
        has_no_limit = node.get("maxmemory") == 0 and policy.startswith("allkeys-")
        if not (policy in _SAFE_POLICIES or has_no_limit):
            return f"it has {policy[:40]}; its maxmemory-policy must be volatile-lru or noeviction"
    return None


def _info_of_each_node(client: Any, section: str) -> list[dict[str, Any]]:
    with suppress(ResponseError):
        if not isinstance(client, RedisCluster):
            return [client.info(section)]
        return [client.get_redis_connection(node).info(section) for node in client.get_primaries()]
    return []


def wrong_scheme(client: Any) -> str | None:
    """The cure, if a URL for one server leads to a cluster's node or to a sentinel."""
    with suppress(ResponseError):
        server = client.info("server")
        mode = server.get("redis_mode") or server.get("server_mode")
        if mode in ("cluster", "sentinel"):
            return scheme_hint(mode)
    return None


def scheme_hint(mode: str) -> str:
    return f"this Redis runs in {mode} mode; start the URL with {_SCHEMES[mode]}"

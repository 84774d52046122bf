"""Every Prometheus metric. Labels come from fixed sets, never from a client's values."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

PROCESS = Gauge("memory_oracle_process_info", "1, with what this process is.", ["role"])
REQUESTS = Counter(
    "memory_oracle_requests_total", "Requests answered.", ["transport", "operation", "outcome"]
)
REQUEST_SECONDS = Histogram(
    "memory_oracle_request_seconds",
    "Time taken to answer a request.",
    ["transport", "operation", "outcome"],
    buckets=(0.0001, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 60),
)
TABLE_HITS = Counter(
    "memory_oracle_table_hits_total",
    "Where a table was found: memory, redis, disk, or solved on the spot.",
    ["tier"],
)
TABLE_CACHE_BYTES = Gauge("memory_oracle_table_cache_bytes", "Bytes of tables in this process.")
SOLVE_SECONDS = Histogram(
    "memory_oracle_solve_seconds",
    "Time taken to solve a table.",
    ["model", "objective"],
    buckets=(0.01, 0.05, 0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 300),
)
BATCH_SECONDS = Histogram(
    "memory_oracle_batch_seconds",
    "Time taken to play one batch of a simulation.",
    buckets=(0.05, 0.1, 0.5, 1, 2.5, 5, 10),
)
JOBS = Counter(
    "memory_oracle_jobs_total",
    "Jobs by how a try ended: done, skipped (stored already), retried or failed.",
    ["kind", "outcome"],
)
QUEUE_LENGTH = Gauge("memory_oracle_queue_length", "Jobs waiting or running.", ["kind"])
CORRUPT_ENTRIES = Counter(
    "memory_oracle_corrupt_entries_total", "Stored entries that failed their check."
)
REDIS_ERRORS = Counter("memory_oracle_redis_errors_total", "Redis commands that failed.")
REDIS_WIPES = Counter("memory_oracle_redis_wipes_total", "Times Redis was found emptied.")
REDIS_EVICTED = Gauge(
    "memory_oracle_redis_evicted_keys",
    "Keys that Redis has evicted for lack of memory, by its own count.",
)
REDIS_UP = Gauge(
    "memory_oracle_redis_up", "1 while Redis takes reads and writes, else 0.", ["topology"]
)


def count_request(transport: str, operation: str, outcome: str, seconds: float) -> None:
    requests, latency = _request_series(transport, operation, outcome)
    requests.inc()
    latency.observe(seconds)


@cache
def _request_series(transport: str, operation: str, outcome: str) -> tuple[Counter, Histogram]:
    """Looking labels up costs more than counting does."""
    labels = (transport, operation, outcome)
    return REQUESTS.labels(*labels), REQUEST_SECONDS.labels(*labels)

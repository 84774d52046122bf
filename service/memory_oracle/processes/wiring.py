"""The one place where the parts are put together. Nothing connects before it is called."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from memory_oracle.base.settings import Settings
from memory_oracle.jobs.child import TimeLimits
from memory_oracle.jobs.cores import usable_cores
from memory_oracle.jobs.local_queue import LocalQueue
from memory_oracle.jobs.precompute import precompute_tables
from memory_oracle.jobs.queue import Queue
from memory_oracle.jobs.redis_queue import RedisQueue
from memory_oracle.operations.access import Access
from memory_oracle.operations.runner import Runner
from memory_oracle.simulations.runs import Simulations
from memory_oracle.storage.disk import DiskStore
from memory_oracle.storage.redis_link import RedisLink
from memory_oracle.storage.redis_store import RedisStore
from memory_oracle.storage.redis_url import RedisAddress
from memory_oracle.storage.store import Store
from memory_oracle.tables.cache import TableCache
from memory_oracle.tables.loader import Loader

MAX_CHILDREN = 4


@contextmanager
def open_redis(url: str, timeout: float, least_timeout: float = 0) -> Iterator[RedisLink]:
    address = RedisAddress.parse(url)
    timeout = max(address.options.pop("socket_timeout", timeout), least_timeout)
    with closing(RedisLink(address, timeout)) as link:
        link.open()
        yield link


@contextmanager
def open_runner(settings: Settings) -> Iterator[Runner]:
    with ExitStack() as stack:
        store, queue = _open_backend(settings, stack)
        tables = TableCache(Loader(store, queue), settings.cache_bytes, settings.table_wait_seconds)
        stack.callback(tables.close)
        access = Access(key.get_secret_value() for key in settings.api_keys)
        yield stack.enter_context(closing(Runner(tables, Simulations(store, queue), access)))


def _open_backend(settings: Settings, stack: ExitStack) -> tuple[Store, Queue]:
    if settings.redis_url is not None:
        url = settings.redis_url.get_secret_value()
        link = stack.enter_context(open_redis(url, settings.redis_timeout_seconds))
        shared = RedisStore(link, settings.redis_table_bytes, settings.redis_maxmemory_policy)
        return shared, RedisQueue(link, settings.queue_length)
    store = DiskStore(settings.cache_dir, settings.cache_dir_bytes)
    children = min(usable_cores(), MAX_CHILDREN)
    queue = LocalQueue(store, settings.queue_length, children, TimeLimits.of(settings))
    stack.callback(queue.close)
    if settings.precompute:
        precompute_tables(store, queue)
    return store, queue

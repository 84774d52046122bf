"""What the commands keep in the cache folder: slow tables, and simulations."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from memory_oracle.base.logs import configure_logging
from memory_oracle.base.settings import Settings, load_settings
from memory_oracle.cli.progress import progress_bar
from memory_oracle.jobs.child import TimeLimits
from memory_oracle.jobs.cores import usable_cores
from memory_oracle.jobs.job import TableJob
from memory_oracle.jobs.local_queue import LocalQueue
from memory_oracle.simulations.runs import Simulations
from memory_oracle.storage.disk import DiskStore
from memory_oracle.storage.locks import solving
from memory_solver.models.spec import Spec


def stored_table(spec: Spec[Any], *, quiet: bool) -> Any:
    """Solves it in this process, unless it is there already."""
    (store, _), job = _open_store(), TableJob(spec=spec)
    with solving(store.folder, job.name):
        if stored := store.read(job.name, job.decode):
            return stored
        with progress_bar(f"Working out {spec.title}, once", quiet=quiet) as progress:
            payload = job.run(progress)
        store.write(job.name, payload)
        return job.decode(payload)


@contextmanager
def local_simulations(cores: int | None) -> Iterator[Simulations]:
    """As the service has them without Redis, but with no limit on the queue's length."""
    store, settings = _open_store()
    queue = LocalQueue(store, sys.maxsize, cores or usable_cores(), TimeLimits.of(settings))
    with closing(queue):
        yield Simulations(store, queue)


def _open_store() -> tuple[DiskStore, Settings]:
    settings = load_settings(log_level="warning")
    configure_logging(settings, for_people=True)
    return DiskStore(settings.cache_dir, settings.cache_dir_bytes, has_clients=False), settings

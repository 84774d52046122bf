import gc
import os
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

from memory_oracle.storage.table_format import decode_table, encode_table
from memory_solver.models import registry
from memory_solver.models.spec import Cost
from tests.support.child import solved_once
from tests.support.processes import Launcher, MissingProgram

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # The searches make millions of tuples, and each collection would walk all of pytest too.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from _skip_without_program())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    return (yield from _skip_without_program())


def _skip_without_program():
    try:
        return (yield)
    except MissingProgram as missing:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(missing))


@pytest.fixture(scope="session")
def solved_tables(tmp_path_factory, worker_id):
    """A folder that all of this run's pytest workers share."""
    folder = tmp_path_factory.getbasetemp()
    return (folder if worker_id == "master" else folder.parent) / "solved"


@pytest.fixture(scope="session", autouse=True)
def _solve_each_table_once(solved_tables):
    """The library keeps only a few tables, and the tests ask for hundreds."""
    solve = registry.solve

    def solve_or_read(spec):
        if spec.cost is not Cost.SLOW:
            return solve(spec)
        return decode_table(
            spec, solved_once(solved_tables, spec, lambda: encode_table(solve(spec)))
        )

    with patch.object(registry, "solve", cache(solve_or_read)):
        yield


@pytest.fixture
def launch(tmp_path, solved_tables):
    """Starts real processes, and ends them after the test."""
    with ExitStack() as stack:
        yield Launcher(tmp_path, stack, solved_tables)


@pytest.fixture(scope="session")
def launch_for_session(tmp_path_factory, solved_tables):
    with ExitStack() as stack:
        yield Launcher(tmp_path_factory.mktemp("session"), stack, solved_tables)


@pytest.fixture(scope="session")
def front_end(launch_for_session):
    """A front end without Redis, for tests that leave it as they found it."""
    return launch_for_session.front_end()

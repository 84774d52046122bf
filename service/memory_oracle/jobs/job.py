"""A job turns its own description into one stored payload, so doing it twice is harmless."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter

from memory_oracle.base.logs import log
from memory_oracle.base.metrics import BATCH_SECONDS, JOBS, SOLVE_SECONDS
from memory_oracle.storage.store import Store
from memory_oracle.storage.table_format import decode_table, encode_table, table_name
from memory_solver import Matchup, Results, play_games
from memory_solver.analysis.par_tables import NAME as PAR
from memory_solver.analysis.solvers import SOLVERS, solve
from memory_solver.models.tables import SOLVER_VERSION, Progress, Table, TableSpec, no_progress
from memory_solver.simulation.matchup import SIMULATOR_VERSION

LINES = {"table": "table", "reply": "table", "every_rule": "table", PAR: "table", "games": "games"}
"""The lines that jobs wait in, each with its kind of job. They take turns, so a model that has
countless tables gets a line of its own."""
KINDS = frozenset(LINES.values())

for _kind in KINDS:
    JOBS.labels(_kind, "failed")  # An alert sees the first failure only if it rises from 0.


JOB_FORMAT = 3
"""Raise this when a worker of the last release could not read or do a job."""
VERSION = f"v{SOLVER_VERSION}.{SIMULATOR_VERSION}"
"""Of everything that decides what a job gives."""


class TableJob(BaseModel, frozen=True):
    kind: Literal["table"] = "table"
    spec: TableSpec

    @property
    def name(self) -> str:
        return table_name(self.spec)

    @property
    def code(self) -> str:
        """Jobs with the same word here share their compiled code."""
        return self.spec.model

    @property
    def line(self) -> str:
        return self.spec.model if self.spec.model in LINES else self.kind

    def compile(self) -> None:
        if smallest := SOLVERS[self.spec.model].smallest:
            solve(smallest)

    def run(self, progress: Progress = no_progress) -> bytes:
        return encode_table(solve(self.spec, progress))

    def decode(self, payload: bytes) -> Table:
        return decode_table(self.spec, payload)

    def timed(self) -> AbstractContextManager[object]:
        return SOLVE_SECONDS.labels(self.spec.model, self.spec.objective).time()


class GamesJob(BaseModel, frozen=True):
    """One batch of a simulation's games."""

    kind: Literal["games"] = "games"
    simulation: str
    matchup: Matchup
    first: int
    games: int

    @property
    def name(self) -> str:
        return f"games/{JOB_FORMAT}/{VERSION}/{self.simulation}/{self.first}+{self.games}"

    @property
    def line(self) -> str:
        return self.kind

    @property
    def code(self) -> str:
        if not self.matchup.is_compiled:
            return "library"
        return "pair_loop" if self.matchup.set_up is None else PAR

    def compile(self) -> None:
        if self.matchup.is_compiled:
            play_games(self.matchup, 1)

    def run(self) -> bytes:
        return json.dumps(play_games(self.matchup, self.games, self.first)).encode()

    def decode(self, payload: bytes) -> Results:
        results = _read_results(payload, strict=True)
        if (results.games, len(results.wins)) != (self.games, len(self.matchup.players)):
            raise ValueError("they are not this batch's results")
        return results

    def timed(self) -> AbstractContextManager[object]:
        return BATCH_SECONDS.time()


_read_results = TypeAdapter(Results).validate_json

Job = TableJob | GamesJob
read_job: Callable[[bytes], Job] = TypeAdapter(Job).validate_json


def perform(job: Job, store: Store, run: Callable[[], bytes]) -> None:
    """Stores what `run` gives for this job, unless someone else already has."""
    decode: Callable[[bytes], Any] = job.decode
    if store.read(job.name, decode) is not None:
        JOBS.labels(job.kind, "skipped").inc()
        return
    payload = run()
    store.write(job.name, payload)
    JOBS.labels(job.kind, "done").inc()
    report = log.info if job.kind == "table" else log.debug
    report("job done", job=job.name, bytes=len(payload))

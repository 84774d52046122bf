"""A job turns its own description into one stored payload, so doing it twice is harmless."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import BaseModel, PlainSerializer, PlainValidator, TypeAdapter

from memory_oracle.base.logs import log
from memory_oracle.base.metrics import BATCH_SECONDS, JOBS, SOLVE_SECONDS
from memory_oracle.storage.store import Store
from memory_oracle.storage.table_format import decode_table, encode_table, table_name
from memory_solver import Matchup, Objective, Results, simulate
from memory_solver.analysis.par_spec import ParSpec
from memory_solver.models.registry import MODELS, solve
from memory_solver.models.spec import SOLVER_VERSION, Progress, Spec
from memory_solver.simulation.matchup import SIMULATOR_VERSION

SPECS: tuple[type[Spec[Any]], ...] = (*MODELS, ParSpec)
QUEUES = {kind.queue: "table" for kind in SPECS} | {"games": "games"}
"""The queues that jobs wait in, each with its kind of job. They take turns."""
KINDS = frozenset(QUEUES.values())

for _kind in KINDS:
    JOBS.labels(_kind, "failed")  # An alert sees the first failure only if it rises from 0.


JOB_FORMAT = 4
"""Raise this when a worker of the last release could not read or do a job."""
VERSION = f"v{SOLVER_VERSION}.{SIMULATOR_VERSION}"
"""Of everything that decides what a job gives."""


_SPEC_READERS = {kind.model: TypeAdapter(kind) for kind in SPECS}


def _write_spec(spec: Spec[Any]) -> Any:
    return {spec.model: asdict(spec)}  # type: ignore[call-overload]


def _read_spec(written: Any) -> Any:
    if isinstance(written, Spec):
        return written
    ((model, fields),) = written.items()
    return _SPEC_READERS[model].validate_python(fields)


class TableJob(BaseModel, frozen=True):
    """Works out a table or a par."""

    kind: Literal["table"] = "table"
    spec: Annotated[Spec[Any], PlainValidator(_read_spec), PlainSerializer(_write_spec)]

    @property
    def name(self) -> str:
        return table_name(self.spec)

    @property
    def code(self) -> str:
        """Jobs with the same word here share their compiled code."""
        return self.spec.model

    @property
    def queue(self) -> str:
        return self.spec.queue

    def compile(self) -> None:
        if smallest := self.spec.smallest():
            solve(smallest)

    def run(self, progress: Progress = lambda _: None) -> bytes:
        return encode_table(solve(self.spec, progress))

    def decode(self, payload: bytes) -> Any:
        return decode_table(self.spec, payload)

    def timed(self) -> AbstractContextManager[object]:
        objective = getattr(self.spec, "objective", Objective.SOLO)
        return SOLVE_SECONDS.labels(self.spec.model, objective).time()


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
    def queue(self) -> str:
        return self.kind

    @property
    def code(self) -> str:
        return ParSpec.model if self.matchup.is_compiled else "library"

    def compile(self) -> None:
        if self.matchup.is_compiled:
            simulate(self.matchup, 1)

    def run(self) -> bytes:
        return json.dumps(simulate(self.matchup, self.games, self.first)).encode()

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

"""Simulations on the job path. A run is cut into batches, and each batch stores its own tally.

A batch that is played twice stores the same tally twice, so no game can be counted twice.
"""

import hashlib
import re

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.jobs.job import VERSION, GamesJob
from memory_oracle.jobs.queue import JobFailed, Queue
from memory_oracle.schemas.simulations import Simulation, SimulationRequest, SimulationResult
from memory_oracle.simulations.record import decode_record, encode_record
from memory_oracle.storage.envelope import OtherFormat
from memory_oracle.storage.store import KEEP_SECONDS, RECORDS, Store
from memory_solver import Results

MAX_BATCHES = 256
BATCH_WORK = 2 * 10**7
"""Games times the work of one. Batches stay short, since a table may be waiting for the worker."""


class Simulations:
    def __init__(self, store: Store, queue: Queue) -> None:
        self._store = store
        self._queue = queue

    def create(self, request: SimulationRequest) -> Simulation:
        """Equal requests have one id, and so one result. A run that failed is tried again."""
        request = request.checked()  # A run past the limits is refused even without a store.
        id, known = self._find(f"{VERSION} {request.model_dump_json()}")
        if known and known.status == "done":
            return known
        if not known or known.status == "failed":
            # First, so that no games are played for a simulation that cannot be kept.
            self._write(Simulation(id=id, status="queued", progress=0, request=request))
        return self._advance(id, request)

    def get(self, id: str) -> Simulation:
        try:
            known = self._read(id) if re.fullmatch("[0-9a-f]{32}", id) else None
        except OtherFormat:
            message = "a newer release wrote this simulation; ask that release, or create it again"
            raise Problem(ErrorCode.NEWER_FORMAT, message, "id") from None
        if known is None:
            kept = f"they are kept {KEEP_SECONDS // 86400} days"
            message = f"there is no such simulation ({kept}); create it again"
            raise Problem(ErrorCode.NOT_FOUND, message, "id")
        return known if known.status in ("done", "failed") else self._advance(id, known.request)

    def _find(self, identity: str) -> tuple[str, Simulation | None]:
        """The id of this request, and its record. One that a newer release wrote is left alone."""
        id = hashlib.sha256(identity.encode()).hexdigest()[:32]
        try:
            return id, self._read(id)
        except OtherFormat:
            return self._find(id)

    def _advance(self, id: str, request: SimulationRequest) -> Simulation:
        """Adds up the batches that are in, and makes sure that the others are queued."""
        batches = _batches(id, request)
        stored = self._store.read_many({batch.name: batch.decode for batch in batches})
        played = [results for results in stored if results]
        simulation = Simulation(
            id=id,
            status="running" if played else "queued",
            progress=sum(results.games for results in played) / request.games,
            request=request,
        )
        missing = [batch for batch, found in zip(batches, stored, strict=True) if found is None]
        if not missing:
            simulation.status, simulation.result = (
                "done",
                SimulationResult.of(Results.total(played)),
            )
            self._write(simulation)
            self._store.delete([batch.name for batch in batches])
            return simulation
        # Batches are also missing once another front end has added them up.
        if (known := self._read(id)) and known.status == "done":
            return known
        try:
            self._queue.submit(missing)
            simulation.detail = self._queue.delay_reason()
        except JobFailed as error:
            simulation.status = "failed"
            simulation.detail = f"a batch of games could not be played: {error}"
            self._write(simulation)
        return simulation

    def _read(self, id: str) -> Simulation | None:
        return self._store.read_record(RECORDS + id, decode_record)

    def _write(self, simulation: Simulation) -> None:
        self._store.write(RECORDS + simulation.id, encode_record(simulation))


def _batches(id: str, request: SimulationRequest) -> list[GamesJob]:
    matchup, games = request.matchup(), request.games
    size = max(BATCH_WORK // matchup.work, -(-games // MAX_BATCHES))
    return [
        GamesJob(simulation=id, matchup=matchup, first=first, games=min(size, games - first))
        for first in range(0, games, size)
    ]

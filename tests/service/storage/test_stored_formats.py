"""What a release has written must open in every later one. Add files here, and never edit them."""

import json
import shutil

import pytest

from memory_oracle.jobs.child import TimeLimits
from memory_oracle.jobs.local_queue import LocalQueue
from memory_oracle.schemas.answers import as_json
from memory_oracle.schemas.games import Game
from memory_oracle.schemas.questions import RateRequest
from memory_oracle.simulations.runs import Simulations
from memory_oracle.storage.disk import DiskStore
from memory_solver import rate, validate
from tests.support.reference import DATA

STORED = DATA / "stored"


@pytest.mark.parametrize("file", sorted(STORED.glob("game-*.json")), ids=lambda file: file.name)
def test_a_game_document_and_its_snapshot(file):
    stored = json.loads(file.read_text())
    for game in (stored["game"], stored["game"] | {"start": stored["state"], "flips": []}):
        verdict = validate(Game(**game).for_solver())
        assert verdict.legal
        assert json.loads(json.dumps(as_json(verdict.state))).items() >= stored["state"].items()


@pytest.mark.parametrize(
    "file", sorted(STORED.glob("simulation-*.json")), ids=lambda file: file.name
)
def test_a_simulation_result(tmp_path, file):
    expected = json.loads(file.read_text())
    store = DiskStore(shutil.copytree(STORED, tmp_path / "cache"))
    simulation = Simulations(store, LocalQueue(store, 1, 0, TimeLimits(1, 1))).get(expected["id"])
    assert simulation.model_dump().items() >= expected.items()


@pytest.mark.parametrize("file", sorted(STORED.glob("rating-*.json")), ids=lambda file: file.name)
def test_a_rating(file):
    stored = json.loads(file.read_text())
    request = RateRequest(rating=stored)
    assert vars(rate([], rating=request.rating)).items() >= vars(request.rating).items()
    assert vars(request.rating) == {name: stored[name] for name in ("level", "low", "high")}

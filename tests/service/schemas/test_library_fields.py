"""A field stands once in the library and once in a schema. This keeps the two lists the same."""

from dataclasses import fields

import pytest

import memory_solver
from memory_oracle.schemas import advice, games, snapshots
from memory_solver.players.style import Style


@pytest.mark.parametrize(
    ("schema", "library"),
    [
        (games.Game, memory_solver.Game),
        (snapshots.Snapshot, memory_solver.Snapshot),
        (advice.Style, Style),
    ],
)
def test_the_same_fields(schema, library):
    names = {"capacity" if name == "m" else name for name in schema.model_fields}
    assert names == {field.name for field in fields(library)}

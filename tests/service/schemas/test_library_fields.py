"""The library's Game reads any request about a game, and has no field that none of them has."""

from dataclasses import fields

import memory_solver
from memory_oracle.operations.catalog import OPERATIONS
from memory_oracle.schemas.bots import Bot
from memory_oracle.schemas.games import SetUpWithPlayers
from memory_oracle.schemas.questions import RatedGame


def names(*schemas):
    return {field.alias or name for each in schemas for name, field in each.model_fields.items()}


def test_a_game_has_the_fields_of_the_requests():
    requests = [each.request for each in OPERATIONS if issubclass(each.request, SetUpWithPlayers)]
    assert names(RatedGame, *requests) == {field.name for field in fields(memory_solver.Game)}


def test_a_bot_has_the_fields_of_its_schema():
    assert names(Bot) - {"M"} | {"capacity"} == {field.name for field in fields(memory_solver.Bot)}

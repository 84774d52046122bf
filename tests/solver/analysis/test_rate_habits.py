"""A level measures memory, however the player chooses among cards."""

import pytest

from tests.support import habits
from tests.support.habits import HABITS, reading
from tests.support.people import DECKS
from tests.support.samples import LONG

NAMED = [
    habits.TurnsAnyPartner,
    habits.ScansInOrder,
    habits.OpensWithAKnownCard,
    habits.PlaysSafe,
    habits.ChecksKnownCards,
]


def name(value):
    return getattr(value, "__name__", value)


@pytest.mark.parametrize(("deck", "level"), [("pairs", 3), ("triples", 5), ("fours", 7)])
@pytest.mark.parametrize("habit", HABITS, ids=name)
def test_twelve_games_give_the_level(habit, deck, level):
    _, off = reading(habit, level, DECKS[deck], people=2)
    assert abs(off) < 0.7


@pytest.mark.skipif(not LONG, reason="make test-long runs it")
@pytest.mark.parametrize("level", [3, 5, 7])
@pytest.mark.parametrize("deck", ["pairs", "triples", "fours", "duds", "playing cards"])
@pytest.mark.parametrize("habit", NAMED, ids=name)
def test_at_every_level_on_every_board(habit, deck, level):
    _, off = reading(habit, level, DECKS[deck], people=5)
    assert abs(off) < 0.7


@pytest.mark.parametrize("habit", NAMED, ids=name)
def test_in_company(habit):
    _, off = reading(habit, 6, DECKS["pairs"], people=4, company=[4])
    assert abs(off) < 0.7

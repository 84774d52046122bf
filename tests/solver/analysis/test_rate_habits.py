"""A level predicts results, however the player remembers and chooses cards."""

import pytest

from memory_solver import Bot, Game, rate
from tests.support import habits
from tests.support.habits import HABITS, game_of, reading
from tests.support.people import DECKS, PAIRS, totals
from tests.support.samples import sample

CASES = [("pairs", 4), ("triples", 6), ("fours", 7)]
NAMED = [habits.PlaysSafe, habits.HasFewSlots, habits.SlipsToANeighbour, habits.TriesTheLastCard]


def name(value):
    return getattr(value, "__name__", value)


@pytest.mark.parametrize("against", [None, 5], ids=["alone", "against level 5"])
@pytest.mark.parametrize(("deck", "level"), CASES)
@pytest.mark.parametrize("habit", sample(NAMED, HABITS), ids=name)
@pytest.mark.many_games
def test_eight_games_give_the_level_that_gets_their_results(habit, deck, level, against):
    found = reading(habit, level, DECKS[deck], against, people=sample(6, 12))
    # Both numbers are from samples, so this allows for two standard errors.
    # Against others only recall counts, which does not see what a habit gives away.
    assert abs(found.off) < (0.5 if against else 0.4) + 2 * found.error
    # On fours, these people hold whole groups more often than their recall says, and so win more
    # than its interval allows.
    assert found.held >= 0.5 or (habit, deck, against) == (habits.HasFewSlots, "fours", 5)


@pytest.mark.parametrize("against", [None, 5], ids=["alone", "against level 5"])
@pytest.mark.many_games
def test_the_interval_holds_that_level(against):
    found = [reading(habit, 5, PAIRS, against, people=sample(3, 8)) for habit in HABITS]
    assert sum(each.held for each in found) / len(found) >= 0.85
    assert abs(sum(each.off for each in found) / len(found)) < 0.25


@pytest.mark.parametrize("habit", [habits.TriesTheLastCard, habits.GoesByColumns], ids=name)
def test_the_order_of_trying_cards_is_no_memory(habit):
    bodies = [game_of(habit, 1, {"board": list(range(8)) * 2}, seed) for seed in range(8)]
    backwards = [
        body | {"board": body["board"][::-1], "flips": [15 - at for at in body["flips"]]}
        for body in bodies
    ]
    found, mirrored = (rate([Game(**body) for body in each]) for each in (bodies, backwards))
    assert totals(found)[:3] == totals(mirrored)[:3]
    assert found.high < 1


@pytest.mark.parametrize("against", [None, 5], ids=["alone", "against level 5"])
@pytest.mark.parametrize("deck", ["pairs", "triples"])
@pytest.mark.parametrize("habit", [habits.PlaysSafe, habits.ChecksKnownCards], ids=name)
def test_someone_who_never_overlooks_a_match_reads_high(habit, deck, against):
    assert (
        rate([Game(**game_of(habit, 9, DECKS[deck], seed, against)) for seed in range(8)]).level
        > 8.3
    )


def test_against_others_it_does_not_matter_what_the_bots_level_is_said_to_be():
    """So a bot may change its level in mid-game."""
    bodies = [game_of(habits.Person, 4, PAIRS, seed, 1) for seed in range(8)]
    truthful, flattering = (
        rate([Game(**body | {"bots": [Bot(1, level)]}) for body in bodies]) for level in (1, 7)
    )
    assert truthful.level == pytest.approx(4, abs=0.7)
    assert flattering == truthful

"""The games that `par` gives for an app's own scoring."""

import random
import statistics
from dataclasses import replace

import pytest

from memory_solver import Bot, Game, InputError, par, play
from memory_solver.analysis.par_spec import ParSpec
from memory_solver.game.replay import set_up_of
from memory_solver.players.style import Style
from tests.support.mixes import Mix

TRIPLES = {"board": list("abcd") * 3, "group_size": 3}


def spelled(game, bot, seed):
    board = random.Random(seed).sample(game.board, len(game.board))
    seen, letters = set(range(len(board)) if game.preview else ()), ""
    for attempt in play(replace(game, board=board), [bot], seed=seed).verdict.attempts:
        letters += "+" if attempt.matched else "x" if seen & set(attempt.positions) else "-"
        seen |= set(attempt.positions)
    return letters


@pytest.mark.parametrize(
    ("rules", "player"),
    [
        ({"board": list("abcdef") * 2}, {}),
        ({"board": list("abcdef") * 2}, {"level": 5}),
        ({"board": list("abcdef") * 2, "preview": True}, {"level": 7}),
        ({"board": list("abcdef") * 2, "together": True}, {"level": 7}),
        ({"board": list("abcd") * 2 + ["x"], "duds": ["x"], "together": True}, {}),
        (TRIPLES, {}),
        (TRIPLES, {"level": 7}),
        ({"board": list("aaaabbcc")}, {"capacity": 2}),
    ],
    ids=str,
)
def test_they_are_like_the_games_that_the_bot_plays(rules, player):
    game = Game(**rules, players=1)
    samples = par(game, **player, samples=1000).samples
    real = [spelled(game, Bot(0, **player), seed) for seed in range(200)]
    assert len(samples) == 1000
    for letter in "+-x":
        ours, theirs = ([each.count(letter) for each in games] for games in (samples, real))
        spread = 4 * statistics.stdev(ours) / 167**0.5
        assert statistics.mean(ours) == pytest.approx(statistics.mean(theirs), abs=spread)


def test_best_play_clears_any_board_in_as_many_attempts_as_its_par():
    for seed in range(30):
        game = Mix(seed).game
        found, groups = par(game, samples=1000), set_up_of(game, preview=False).groups
        assert {(each.count("+"), each[-1]) for each in found.samples} == {(groups, "+")}
        for attempts, chance in found.within:
            share = sum(len(each) <= attempts for each in found.samples) / 1000
            assert share == pytest.approx(chance, abs=0.06), seed


@pytest.mark.parametrize("level", [4, 10])
def test_the_same_question_gives_the_same_samples_and_the_same_par(level):
    spec = ParSpec.of(set_up_of(Game(size=12), preview=False), Style.of(level), samples=50)
    first, again = (spec.solve(lambda _: None) for _ in range(2))
    assert (first, len(set(first.samples)) > 10) == (again, True)
    assert first._replace(samples=None) == par(Game(size=12), level=level)


def test_very_long_games_come_in_smaller_numbers():
    samples = par(Game(size=200), level=0, samples=1000).samples
    assert 900_000 < sum(map(len, samples)) < 1_100_000
    assert {each.count("+") for each in samples} == {100}


@pytest.mark.parametrize("samples", [-1, 1001, 2.5])
def test_a_bad_number(samples):
    with pytest.raises(InputError, match="samples: "):
        par(Game(size=4), samples=samples)

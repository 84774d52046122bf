"""The library refuses numbers that it would otherwise misread."""

import math

import numpy as np
import pytest

from memory_solver import (
    Game,
    InputError,
    Matchup,
    Player,
    advise,
    best_move,
    simulate,
    table_rows,
    validate,
)

BOARD = list("abab")
TWO = (Player(), Player())


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda: Matchup(8, (Player(),) * 17), "players"),
        (lambda: Matchup(8, ()), "players"),
        (lambda: Matchup(8.5, TWO), "n"),
        (lambda: Matchup(8, TWO, seed=0.5), "seed"),
        (lambda: Matchup(8, (Player(capacity=2.5), Player())), "M"),
        (lambda: Matchup(8, (Player(), Player(sigma=0.5))), "players[1].sigma"),
        (lambda: simulate(Matchup(8, TWO), 10, first=-5), "first"),
        (lambda: simulate(Matchup(8, TWO), 10.5), "games"),
        (lambda: validate(Game(board=BOARD, reveal_ms=-1)), "reveal_ms"),
        (lambda: validate(Game(board=BOARD, players=2.5)), "players"),
        (lambda: validate(Game(board=BOARD, flips=[0.5])), "flips[0].position"),
        (lambda: advise(Game(board=BOARD), 2.5), "M"),
        (lambda: best_move(8, 2, 2.5), "M"),
        (lambda: best_move(8, 1.5), "k"),
        (lambda: best_move(8, 1, "7"), "M"),
        (lambda: table_rows(math.nan), "n"),
    ],
)
def test_refused(call, field):
    with pytest.raises(InputError) as refusal:
        call()
    assert refusal.value.field == field


def test_whole_numbers_of_any_type_are_read():
    assert best_move(26.0, np.int64(5), 7.0) == best_move(26, 5, 7)
    assert best_move(26, 5, math.inf) == best_move(26, 5)
    assert validate(Game(board=BOARD, flips=np.array([0, 2]))).state.scores == [1, 0]

"""Counts the rows that a loop has filled. Importing this loads numba."""

from typing import Any

import numpy as np

from memory_solver.compiled import compiled
from memory_solver.simulation.results import CUT_OFF, STALEMATE, Results, Rows


def tally(rows: Rows) -> Results:
    by_seat = np.zeros((3, rows.shape[1] - 2), np.int64)
    stalemates, cut_off, margin_squares = _count(rows, by_seat)
    score_sums, wins, shared_wins = map(tuple, by_seat.tolist())
    games = np.bincount(rows[:, 0])
    (lengths,) = games.nonzero()
    by_attempts = dict(zip(lengths.tolist(), games[lengths].tolist(), strict=True))
    return Results(
        len(rows), score_sums, wins, stalemates, cut_off, margin_squares, by_attempts, shared_wins
    )


@compiled
def _count(rows: Any, by_seat: Any) -> tuple[int, int, int]:
    """Adds up each seat's score, its wins and its shared wins."""
    seats, stalemates, cut_off, margin_squares = by_seat.shape[1], 0, 0, 0
    for game in range(len(rows)):
        top = total = leaders = 0
        for seat in range(seats):
            top, total = max(top, rows[game, 2 + seat]), total + rows[game, 2 + seat]
        for seat in range(seats):
            leaders += rows[game, 2 + seat] == top
        for seat in range(seats):
            by_seat[0, seat] += rows[game, 2 + seat]
            by_seat[min(leaders, 2), seat] += rows[game, 2 + seat] == top
        stalemates += rows[game, 1] == STALEMATE
        cut_off += rows[game, 1] == CUT_OFF
        margin_squares += (max(seats, 2) * rows[game, 2] - total) ** 2
    return stalemates, cut_off, margin_squares

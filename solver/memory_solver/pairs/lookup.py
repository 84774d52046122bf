"""The best move of a position, and a whole table as rows."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from memory_solver.catalog import solved
from memory_solver.errors import InputError
from memory_solver.pairs.moves import PREFERENCE, Move, allowed
from memory_solver.pairs.specs import pair_spec
from memory_solver.pairs.values import move_values, position_value
from memory_solver.tables import TIE, Objective, Tables, TableSpec


class BestMove(NamedTuple):
    move: Move
    value: float
    moves: dict[Move, float]
    """Every allowed move with its own value, best first."""


class Row(NamedTuple):
    n: int
    k: int
    move: int
    value: float


def best_move(n: int, k: int, capacity: int | None = None, *, tables: Tables = solved) -> BestMove:
    """The best move with n pairs on the table and k single cards in a memory of this capacity."""
    spec = _spec_at(n, k, capacity, Objective.MARGIN)
    table = tables(spec)
    best = Move(table.moves[n, k])
    worth = move_values(table, n, k)
    # Adding 0.0 turns -0.0 into 0.0.
    values = {
        move: float(worth[move]) + 0.0
        for move in PREFERENCE
        if move in worth and allowed(move, k, spec.capacity)
    }
    others = [move for move in values if move is not best]
    if others and values[others[-1]] > values[others[0]] + TIE:
        others.reverse()
    value = float(position_value(table, n, k)) + 0.0
    return BestMove(best, value, {move: values[move] for move in (best, *others)})


def exact_value(
    n: int, k: int, capacity: int | None = None, *, tables: Tables = solved
) -> Fraction:
    """The position's value as a fraction."""
    table = tables(_spec_at(n, k, capacity, Objective.MARGIN, exact=True))
    return Fraction(position_value(table, n, k))


def table_rows(n: int, capacity: int | None = None, *, tables: Tables = solved) -> Iterator[Row]:
    """Every position from 1 to n pairs."""
    table = tables(pair_spec(n, capacity))
    moves, values = table.moves, table.values
    return (
        Row(pairs, k, move, value + 0.0)
        for pairs in range(1, n + 1)
        for k, move, value in zip(
            range(pairs + 1), moves[pairs].tolist(), values[pairs].tolist(), strict=False
        )
    )


def count_rows(n: int, capacity: int | None) -> int:
    """How many rows `table_rows` gives, without solving anything."""
    most = pair_spec(n, capacity).capacity
    return sum(min(pairs, most) + 1 for pairs in range(1, n + 1))


def _spec_at(
    n: int, k: int, capacity: int | None, objective: Objective, *, exact: bool = False
) -> TableSpec:
    spec = pair_spec(n, capacity, objective, exact=exact)
    most = min(n, spec.capacity)
    if not 0 <= k <= most:
        cause = f"{n} pairs" if most == n else f"a memory of M = {capacity}"
        raise InputError("k", f"{k} single cards cannot be known with {cause}; give 0 to {most}")
    return spec

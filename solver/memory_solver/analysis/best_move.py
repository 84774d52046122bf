"""The best move of a position, and a whole table as rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from memory_solver.analysis.sentences import MOVES
from memory_solver.errors import InputError, whole
from memory_solver.models.objective import Objective, best_of, lead_column
from memory_solver.models.pairs.game import PairsGame
from memory_solver.models.pairs.model import PairsSpec, pair_spec
from memory_solver.models.pairs.moves import PREFERENCE, Move, Numbers, allowed
from memory_solver.models.pairs.values import USUAL, move_values
from memory_solver.models.registry import solved
from memory_solver.models.spec import Table, Tables


class BestMove(NamedTuple):
    move: Move
    value: float
    moves: dict[Move, float]
    """Every allowed move with its own value, best first."""

    @property
    def explanation(self) -> str:
        return MOVES[self.move]


class Row(NamedTuple):
    n: int
    k: int
    move: int
    value: float


def best_move(
    n: int,
    k: int,
    capacity: int | None = None,
    objective: Objective = Objective.MARGIN,
    lead: int = 0,
    *,
    tables: Tables = solved,
) -> BestMove:
    """The best move with n pairs on the table and k single cards in a memory of this capacity."""
    n, k, lead = whole(n, "n"), whole(k, "k"), whole(lead, "lead")
    spec = _spec_at(n, k, capacity, objective)
    _check_lead(spec, lead)
    table = tables(spec)
    moves, values = _at_lead(table, lead)
    best = Move(moves.item(n, k))
    # Adding 0.0 turns -0.0 into 0.0.
    worth = {move: float(value) + 0.0 for move, value in move_values(table, n, k, lead).items()}
    criteria: list[Callable[[Move], float]] = [worth.__getitem__]
    if spec.objective is Objective.WIN:
        margin = replace(spec, objective=Objective.MARGIN)
        criteria.append(lambda move: move_values(tables(margin), n, k)[move])
    others = [
        m for m in PREFERENCE if m in worth and m is not best and allowed(m, k, spec.capacity)
    ]
    ranked = [best, *best_of(others, *criteria), *others]
    return BestMove(best, float(values[n, k]) + 0.0, {move: worth[move] for move in ranked})


def exact_value(
    n: int,
    k: int,
    capacity: int | None = None,
    objective: Objective = Objective.MARGIN,
    *,
    tables: Tables = solved,
) -> Fraction:
    """The position's value as a fraction."""
    n, k = whole(n, "n"), whole(k, "k")
    return Fraction(tables(_spec_at(n, k, capacity, objective, exact=True)).values[n, k])


def table_rows(
    n: int,
    capacity: int | None = None,
    objective: Objective = Objective.MARGIN,
    lead: int = 0,
    *,
    tables: Tables = solved,
) -> Iterator[Row]:
    """Every position from 1 to n pairs."""
    n, lead = whole(n, "n"), whole(lead, "lead")
    spec = pair_spec(n, capacity, objective)
    _check_lead(spec, lead)
    moves, values = _at_lead(tables(spec), lead)
    return (
        Row(pairs, k, move, value + 0.0)
        for pairs in range(1, n + 1)
        for k, move, value in zip(
            range(pairs + 1), moves[pairs].tolist(), values[pairs].tolist(), strict=False
        )
    )


def count_rows(n: int, capacity: int | None, objective: Objective = Objective.MARGIN) -> int:
    """How many rows `table_rows` gives, without solving anything."""
    most = pair_spec(n, capacity, objective).capacity
    return sum(min(pairs, most) + 1 for pairs in range(1, n + 1))


def _spec_at(
    n: int, k: int, capacity: int | None, objective: Objective, *, exact: bool = False
) -> PairsSpec:
    spec = pair_spec(n, capacity, objective, exact=exact)
    most = min(n, spec.capacity)
    if not 0 <= k <= most:
        cause = f"{n} pairs" if most == n else f"a memory of M = {capacity}"
        raise InputError("k", f"{k} single cards cannot be known with {cause}; give 0 to {most}")
    return spec


def _check_lead(spec: PairsSpec, lead: int) -> None:
    if lead and spec.objective is not Objective.WIN:
        message = f"objective {spec.objective} ignores the score; use objective win, or no lead"
        raise InputError("lead", message)


def _at_lead(table: Table[PairsGame], lead: int) -> tuple[Numbers, Numbers]:
    """The moves and the values, by [n, k]."""
    if table.spec.objective is not Objective.WIN:
        return table.moves[..., USUAL], table.values
    column = lead_column(table.spec.largest_lead, lead)
    return table.moves[:, :, column, USUAL], table.values[:, :, column]

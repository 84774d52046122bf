"""Sweeps a table from the empty board up, a whole layer of positions at a time.

Every attempt but a pass shows a card or takes a group. So a layer, the positions with the same
number of new cards plus groups, depends only on those below it.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_solver.models.every_rule.game import EveryRuleGame
from memory_solver.models.every_rule.layout import as_int64, code_of, every_position
from memory_solver.models.every_rule.scoring import PLAYER, Values, after_attempt, result_if_stopped
from memory_solver.models.every_rule.transitions import (
    START,
    Attempt,
    Card,
    Draw,
    Ending,
    Key,
    every_flip,
    flip_of_level_9,
    turn,
)
from memory_solver.models.spec import Progress, Table

NEVER = -1e9
"""Worse than any value, and finite, so that it can be weighed."""


class Mover(NamedTuple):
    seats: range
    may_pass: bool = False


class Part(NamedTuple):
    """The positions of a layer that have a key of one kind, or all of them."""

    rows: NDArray[np.intp]
    codes: NDArray[np.int64]
    counts: dict[Key, NDArray[np.int16]]


class Sweep:
    def __init__(self, spec: EveryRuleGame) -> None:
        self.spec = spec
        self._keys, counts = every_position(spec.board)
        codes = _sum_over_keys(counts, [as_int64(code_of(key)) for key in self._keys])
        order = np.argsort(codes)
        self.codes, self._counts = codes[order], counts[:, order]
        if not np.diff(self.codes).all():
            raise RuntimeError(f"two positions of {spec} have one code")
        # A dud is one card, and so less than a group.
        groups = _sum_over_keys(
            self._counts, [k.cards // spec.board.group_size for k in self._keys]
        )
        new_cards = _sum_over_keys(self._counts, [sum(key.new) for key in self._keys])
        self.layer_of = np.where(groups > 0, groups + new_cards, 0)
        self._values = np.tile(
            result_if_stopped(spec.largest_lead), (codes.size, spec.opponents + 1, 1)
        )
        self._known: defaultdict[int, dict[Any, Any]] = defaultdict(dict)
        """By layer, what has been worked out for attempts that have begun."""

    def run(self, progress: Progress) -> Table[EveryRuleGame]:
        spec, player = self.spec, range(PLAYER, PLAYER + 1)
        # A pass leads to the same position, so its value needs the others first.
        movers = [Mover(range(1, spec.opponents + 1)), Mover(player), Mover(player, True)]
        done = 0
        for layer in np.unique(self.layer_of)[1:].tolist():
            rows = self.part(layer, None).rows
            for mover in movers if spec.opponents else movers[1:]:
                seats = slice(mover.seats.start, mover.seats.stop)
                self._values[rows, seats] = self._best(layer, START, mover)
            # An attempt shows at most one group's worth of new cards.
            self.forget(layer - spec.board.group_size + 1)
            done += rows.size
            progress(done / self.codes.size)
        return Table(self.spec, self._values, positions=self.codes)

    def forget(self, layer: int) -> None:
        self._known.pop(layer, None)

    def turn(self, attempt: Attempt, card: Card, codes: Any) -> tuple[Attempt | Ending, Any]:
        """What follows this card, and the codes of the positions then."""
        then, before, after = turn(self.spec.board, attempt, card)
        return then, codes + as_int64(code_of(after) - code_of(before))

    def part(self, layer: int, key: Key | None) -> Part:
        known = self._known[layer]
        if key not in known:
            if key is None:
                rows = np.flatnonzero(self.layer_of == layer)
            else:
                whole = self.part(layer, None)
                rows = whole.rows[whole.counts[key] > 0]
            counts = self._counts[:, rows]
            present = {self._keys[i]: counts[i] for i in np.flatnonzero(counts.any(axis=1))}
            known[key] = Part(rows, self.codes[rows], present)
        return known[key]  # type: ignore[no-any-return]

    def _best(self, layer: int, attempt: Attempt, mover: Mover) -> Values:
        """For each position of the layer in which this attempt can be under way."""
        mover = Mover(mover.seats) if attempt.showed_a_card else mover
        known, rules = self._known[layer], self.spec.board
        if (attempt, mover) not in known:
            counts = self.part(layer, attempt.key).counts
            if PLAYER not in mover.seats:
                means = [self._mean(layer, attempt, mover, flip_of_level_9(rules, attempt, counts))]
            else:
                flips = every_flip(rules, attempt, counts).items()
                means = [self.flip(layer, attempt, mover, flip, draw) for flip, draw in flips]
            known[attempt, mover] = np.maximum.reduce(
                means or [self._mean(layer, attempt, mover, [])]
            )
        return known[attempt, mover]

    def flip(self, layer: int, attempt: Attempt, mover: Mover, flip: Card, draw: Draw) -> Values:
        if not flip.new:
            return self._mean(layer, attempt, mover, draw)
        # After a new card it no longer matters whether the attempt could have been a pass.
        known, alike = self._known[layer], (attempt._replace(showed_a_card=True), flip, None)
        if alike not in known:
            known[alike] = self._mean(layer, attempt, mover, draw)
        return known[alike]

    def _mean(self, layer: int, attempt: Attempt, mover: Mover, draw: Draw) -> Values:
        codes = self.part(layer, attempt.key).codes
        total = np.zeros((codes.size, len(mover.seats), self._values.shape[2]))
        cards = np.zeros((codes.size, 1, 1))
        for card, count in draw:
            count = count if isinstance(count, np.ndarray) else np.full(codes.size, count)
            (where,) = (count > 0).nonzero()
            if where.size:
                weight = count[where, None, None]
                total[where] += weight * self._after(layer, attempt, mover, card, codes[where])
                cards[where] += weight
        return np.divide(total, cards, out=np.full_like(total, NEVER), where=cards > 0)

    def _after(self, layer: int, attempt: Attempt, mover: Mover, card: Card, codes: Any) -> Values:
        then, codes = self.turn(attempt, card, codes)
        if isinstance(then, Attempt):
            places = self.part(layer - card.new, then.key).codes.searchsorted(codes)
            return self._best(layer - card.new, then, mover)[places]
        if then is Ending.PASS and not mover.may_pass:
            return NEVER
        values = self._values[self.codes.searchsorted(codes)]
        return after_attempt(self.spec, then, mover.seats, values)


def _sum_over_keys(counts: NDArray[np.int16], each: list[int]) -> NDArray[np.int64]:
    total = np.zeros(counts.shape[1], np.int64)
    for row, amount in zip(counts, each, strict=True):
        total += row * np.int64(amount)
    return total

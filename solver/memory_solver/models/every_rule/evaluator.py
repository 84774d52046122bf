"""Values a flip: looks to the attempt's end, and then reads the table."""

import math
from typing import NamedTuple

from memory_solver.models.choices import Choice, Reason
from memory_solver.models.every_rule.game import EveryRuleGame
from memory_solver.models.every_rule.layout import as_int64, code_of
from memory_solver.models.every_rule.scoring import PLAYER, after_attempt
from memory_solver.models.every_rule.transitions import (
    START,
    Attempt,
    Card,
    Draw,
    Ending,
    Key,
    Step,
    every_flip,
    is_sure_to_match,
    turn,
)
from memory_solver.models.objective import lead_column, stalemate_value
from memory_solver.models.spec import Evaluator, Table

MAX_CACHED = 100_000
_PREFERENCE = list(Reason)

Keys = frozenset[tuple[Key, int]]
"""Each kind of key on the table, and how many there are."""


class Position(NamedTuple):
    keys: Keys
    attempt: Attempt
    lead: int = 0
    after_pass: bool = False
    named: tuple[int, ...] = ()
    """With `together`, the sides of the new cards that have been named. They are turned last."""

    def after(self, step: Step) -> "Position":
        """If the attempt ends with this step, only the keys have moved on."""
        keys = self.keys
        if step.key_before:
            counts = dict(keys)
            counts[step.key_before] -= 1
            if step.key_after:
                counts[step.key_after] = counts.get(step.key_after, 0) + 1
            keys = frozenset(each for each in counts.items() if each[1])
        attempt = step.then if isinstance(step.then, Attempt) else self.attempt
        return Position(keys, attempt, self.lead, self.after_pass, self.named)


class EveryRuleEvaluator(Evaluator[Position]):
    """A choice's card is a `Card`. A known card may be a choice for several reasons."""

    def __init__(self, table: Table[EveryRuleGame]) -> None:
        self._table = table
        self._spec = table.spec
        self._values: dict[tuple[Position, Reason | Ending], float] = {}

    def flips(self, position: Position) -> dict[Card, Draw]:
        """In one order, so that sums are rounded alike in every process."""
        flips = every_flip(self._spec.board, position.attempt, dict(sorted(position.keys)))
        draws = {flip: [each for each in draw if each[1] > 0] for flip, draw in flips.items()}
        return {flip: draw for flip, draw in draws.items() if self._is_left(position, flip, draw)}

    def _is_left(self, position: Position, flip: Card, draw: Draw) -> bool:
        named = position.named.count(flip.side)
        if named and self._spec.board.sides:
            return False
        return sum(count for _, count in draw) > named * flip.new

    def choices(self, situation: Position) -> list[Choice]:
        found = []
        for flip in self.flips(situation):
            for reason in [Reason.NEW_CARD] if flip.new else _REASONS_FOR_A_KNOWN_CARD:
                if flip.new or self._after(situation, flip, reason) > -math.inf:
                    found.append(Choice(reason, flip))
        return sorted(found, key=lambda choice: _PREFERENCE.index(choice.reason))

    def value(self, situation: Position, choice: Choice) -> float:
        if choice.card.new:
            return self._new(situation, choice.card, self.flips(situation)[choice.card])
        return self._after(situation, choice.card, choice.reason)

    def value_played(self, situation: Position, played: Choice) -> float:
        if played.card.new:
            return self.value(situation, played)
        return max(self._after(situation, played.card, each) for each in _REASONS_FOR_A_KNOWN_CARD)

    def _new(self, position: Position, flip: Card, draw: Draw) -> float:
        if not self._spec.board.together:
            return self._mean(position, draw)
        return self._best(position._replace(named=(*position.named, flip.side)), Reason.SAFE_CARD)

    def _mean(self, position: Position, draw: Draw) -> float:
        total = sum(count * self._after(position, card, Reason.SAFE_CARD) for card, count in draw)
        return float(total / sum(count for _, count in draw))

    def _after(self, position: Position, card: Card, intent: Reason) -> float:
        """The best that can follow this card: by taking its group, by a pass, or by no pass."""
        rules, attempt = self._spec.board, position.attempt
        if position.named and intent is not Reason.SAFE_CARD:
            return -math.inf
        if intent is Reason.TAKE_PAIR and not is_sure_to_match(rules, attempt, card):
            return -math.inf
        if intent is Reason.PASS and (card.new or attempt.showed_a_card):
            return -math.inf
        step = turn(rules, attempt, card)
        ending = step.then if isinstance(step.then, Ending) else None
        if ending and (ending is Ending.PASS) != (intent is Reason.PASS):
            return -math.inf
        then = position.after(step)
        if (value := self._values.get((then, ending or intent))) is None:
            if len(self._values) > MAX_CACHED:
                self._values.clear()
            value = self._ended(then, ending) if ending else self._best(then, intent)
            self._values[then, ending or intent] = value
        return value

    def _best(self, position: Position, intent: Reason) -> float:
        if position.attempt.face_up + len(position.named) == self._spec.board.group_size:
            # All have been named, so the next new card is turned.
            draw = self.flips(position._replace(named=()))[Card(position.named[0], True)]
            return self._mean(position._replace(named=position.named[1:]), draw)
        values = (
            self._new(position, flip, draw) if flip.new else self._after(position, flip, intent)
            for flip, draw in self.flips(position).items()
            if intent is Reason.SAFE_CARD or not flip.new
        )
        return max(values, default=-math.inf)

    def _can_pass(self, keys: Keys) -> bool:
        return self._best(Position(keys, START, after_pass=True), Reason.PASS) > -math.inf

    def _ended(self, position: Position, ending: Ending) -> float:
        spec = self._spec
        if ending is Ending.PASS and position.after_pass and spec.is_between_equals:
            return float(stalemate_value(spec.objective, position.lead))
        if ending is Ending.PASS and position.attempt.duds_up and not self._can_pass(position.keys):
            ending = Ending.MISS  # Someone has passed with a dud, and nobody can pass back.
        code = as_int64(sum(code_of(key) * count for key, count in position.keys))
        row = int(self._table.positions.searchsorted(code))
        values = after_attempt(spec, ending, range(PLAYER + 1), self._table.values[row : row + 1])
        return float(values[0, 0, lead_column(spec.largest_lead, position.lead)])


_REASONS_FOR_A_KNOWN_CARD = Reason.TAKE_PAIR, Reason.SAFE_CARD, Reason.PASS

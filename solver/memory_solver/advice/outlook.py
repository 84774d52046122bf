"""Values single flips: looks ahead to the end of the attempt, then reads a solved table."""

from collections.abc import Callable
from functools import cache

from memory_solver.advice.choices import Choice, Reason, Situation, choices
from memory_solver.advice.position import Position
from memory_solver.fours.layout import row
from memory_solver.pairs.values import position_value, stalemate_value
from memory_solver.tables import Model, Objective, Table, Tables, TableSpec, best_of

_DIGITS = bytes.maketrans(bytes([14, 24, 12]), b"012")


class Outlook:
    """More is always better here, so alone a value is minus the attempts left."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._objective = table.spec.objective
        self._alone = self._objective is Objective.SOLO

    def choices(self, situation: Situation) -> list[Choice]:
        return choices(situation, alone=self._alone)

    def best_value(self, situation: Situation) -> float:
        return max(self.worth(situation, choice) for choice in self.choices(situation))

    def worth(self, situation: Situation, choice: Choice) -> float:
        """The value of this flip with best play after it, before a new card shows its face."""
        position, lead = situation.position, situation.lead
        if choice.slot is None:
            return self._new_second(situation) if situation.face_up else self._new_first(situation)
        turned = position.turn_remembered(choice.slot)
        if choice.reason is Reason.TAKE_PAIR:
            return self._after_take(turned, lead)
        if choice.reason is Reason.SAFE_CARD:
            return self._after_miss(turned, lead)

        end = float(stalemate_value(self._objective, lead))
        if situation.after_pass and not self._alone:
            return end
        if situation.face_up:
            played_on = self._after_miss(turned, lead)
        else:
            seconds = turned.kinds(len(turned.slots) - 1)
            played_on = max(self._after_miss(turned.turn_remembered(i), lead) for i, _ in seconds)
        # The opponent may pass back instead.
        return min(end, played_on)

    def _new_first(self, situation: Situation) -> float:
        return sum(
            chance * self.best_value(situation.with_face_up(after, was_remembered=False))
            for chance, after, _ in situation.position.turn_new()
        )

    def _new_second(self, situation: Situation) -> float:
        face_up = len(situation.position.slots) - 1
        return sum(
            chance
            * (self._after_take if slot == face_up else self._after_miss)(after, situation.lead)
            for chance, after, slot in situation.position.turn_new()
        )

    def _after_take(self, position: Position, lead: int) -> float:
        return self._value(position.take(), lead, pairs=1)

    def _after_miss(self, position: Position, lead: int) -> float:
        theirs = self._value(position.forget_down_to(position.capacity), -lead, pairs=0)
        return theirs - 1 if self._alone else -theirs

    def _value(self, position: Position, lead: int, pairs: int) -> float:
        """For the player who is on, and who has just taken `pairs`."""
        position, forced = position.settled()
        pairs += forced
        stored = self._stored(position, lead + pairs)
        if self._objective is Objective.WIN:
            return stored
        return -(pairs + stored) if self._alone else pairs + stored

    def _stored(self, position: Position, lead: int) -> float:
        table, spec, k = self._table, self._table.spec, len(position.slots)
        if spec.model is Model.PAIRS:
            return float(position_value(table, position.twos + k, k, lead))
        at = row(spec.capacity, position.fours, position.twos, position.slots.translate(_DIGITS))
        return float(table.values.item(at, spec.lead_column(lead)))


class Weighing:
    """The choices of one situation, each with its value."""

    def __init__(self, situation: Situation, spec: TableSpec, tables: Tables) -> None:
        self.outlook = Outlook(tables(spec))
        self.values = {
            choice: self.outlook.worth(situation, choice)
            for choice in self.outlook.choices(situation)
        }
        self.best_value = max(self.values.values())
        self._criteria: list[Callable[[Choice], float]] = [self.values.__getitem__]
        if spec.objective is Objective.WIN:
            # A decided game is still played well.
            margin = spec._replace(objective=Objective.MARGIN)
            self._criteria.append(cache(lambda c: Outlook(tables(margin)).worth(situation, c)))

    def best(self, *, may_pass: bool = True) -> list[Choice]:
        """The equally good choices that share the preferred reason."""
        among = [each for each in self.values if may_pass or each.reason is not Reason.PASS]
        tied = best_of(among, *self._criteria)
        return [choice for choice in tied if choice.reason is tied[0].reason]

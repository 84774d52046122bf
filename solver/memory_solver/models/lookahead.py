"""Values a flip where all remember alike: looks to the attempt's end, then reads a table."""

from collections.abc import Callable

from memory_solver.models.choices import Choice, Reason, Situation, choices
from memory_solver.models.knowledge import Knowledge
from memory_solver.models.objective import Objective, stalemate_value
from memory_solver.models.spec import Evaluator


class Lookahead(Evaluator[Situation]):
    """`stored` reads the table at a lead, for knowledge that holds no forced pair."""

    def __init__(self, objective: Objective, stored: Callable[[Knowledge, int], float]) -> None:
        self._objective = objective
        self._alone = objective is Objective.SOLO
        self._stored = stored

    def choices(self, situation: Situation) -> list[Choice]:
        return choices(situation, alone=self._alone)

    def value(self, situation: Situation, choice: Choice) -> float:
        knowledge, lead = situation.knowledge, situation.lead
        if choice.card is None:
            return self._new_second(situation) if situation.face_up else self._new_first(situation)
        turned = knowledge.turn_remembered(choice.card)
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

    def value_played(self, situation: Situation, played: Choice) -> float:
        if situation.face_up or played.card is None:
            return self.value(situation, played)
        turned = situation.knowledge.turn_remembered(played.card)
        return self._best_value(situation.with_face_up(turned, was_remembered=True))

    def _best_value(self, situation: Situation) -> float:
        return max(self.value(situation, choice) for choice in self.choices(situation))

    def _new_first(self, situation: Situation) -> float:
        return sum(
            chance * self._best_value(situation.with_face_up(after, was_remembered=False))
            for chance, after, _ in situation.knowledge.turn_new()
        )

    def _new_second(self, situation: Situation) -> float:
        face_up = len(situation.knowledge.slots) - 1
        return sum(
            chance
            * (self._after_take if slot == face_up else self._after_miss)(after, situation.lead)
            for chance, after, slot in situation.knowledge.turn_new()
        )

    def _after_take(self, knowledge: Knowledge, lead: int) -> float:
        return self._between_attempts(knowledge.take(), lead, pairs=1)

    def _after_miss(self, knowledge: Knowledge, lead: int) -> float:
        theirs = self._between_attempts(
            knowledge.forget_down_to(knowledge.capacity), -lead, pairs=0
        )
        return theirs - 1 if self._alone else -theirs

    def _between_attempts(self, knowledge: Knowledge, lead: int, pairs: int) -> float:
        """For the player who is on, and who has just taken `pairs`."""
        knowledge, forced = knowledge.without_forced_pairs()
        pairs += forced
        stored = self._stored(knowledge, lead + pairs)
        if self._objective is Objective.WIN:
            return stored
        return -(pairs + stored) if self._alone else pairs + stored

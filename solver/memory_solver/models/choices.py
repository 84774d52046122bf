"""The flips that a solved player weighs. Together they are the class of play that is solved."""

from enum import StrEnum
from typing import Any, NamedTuple

from memory_solver.models.knowledge import FORCED, Knowledge


class Reason(StrEnum):
    """In the order in which a person expects equally good flips."""

    TAKE_PAIR = "take_pair"
    NEW_CARD = "new_card"
    SAFE_CARD = "safe_card"
    PASS = "pass"


class Choice(NamedTuple):
    reason: Reason
    card: Any = None
    """Which, in the model's terms. In a Situation: a slot of memory, or None for a new card."""


NEW_CARD = Choice(Reason.NEW_CARD)


class Situation(NamedTuple):
    knowledge: Knowledge
    lead: int
    after_pass: bool
    face_up: bool = False
    face_up_was_remembered: bool = False
    their_slots: bytes = b""
    """What described opponents know, oldest first."""

    def with_face_up(self, knowledge: Knowledge, *, was_remembered: bool) -> "Situation":
        return Situation(knowledge, self.lead, self.after_pass, True, was_remembered)

    def equivalent_choices(self, chosen: list[Choice]) -> list[Choice]:
        """These choices, all for one reason, and those for other slots of the same kind."""
        reason, slots = chosen[0].reason, {choice.card for choice in chosen}
        if reason is Reason.NEW_CARD or (self.face_up and reason is Reason.TAKE_PAIR):
            return chosen
        others = range(len(self.knowledge.slots) - self.face_up)
        return [Choice(reason, i) for i in others if self.knowledge.first_alike(i) in slots]


def choices(situation: Situation, *, alone: bool) -> list[Choice]:
    """In the order of preference among equals."""
    knowledge = situation.knowledge
    size = len(knowledge.slots)
    others = [index for index, _ in knowledge.kinds(size - situation.face_up)]
    if situation.face_up:
        pairs = [size - 1] if knowledge.has_pair(size - 1) else []
    else:
        pairs = [index for index in others if knowledge.has_pair(index)]
    forced = [index for index in pairs if knowledge.slots[index] in FORCED]
    takes = [Choice(Reason.TAKE_PAIR, index) for index in forced or pairs]

    if alone:
        return takes if forced or (takes and situation.face_up) else [*takes, NEW_CARD]
    if situation.face_up and not situation.face_up_was_remembered:
        return takes or [*(Choice(Reason.SAFE_CARD, index) for index in others), NEW_CARD]
    passes = [Choice(Reason.PASS, index) for index in others] if size >= 2 else []
    if forced:
        # Only ending the game on the spot can be worth leaving such a pair.
        return [*takes, *passes] if situation.after_pass else takes
    if situation.face_up:
        return [*takes, *passes] if takes else [*passes, NEW_CARD]
    return [*takes, NEW_CARD, *passes]

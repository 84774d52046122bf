"""A real game as the models of pairs see it: memory as slots, oldest first."""

from memory_solver.models.choices import Choice, Reason, Situation
from memory_solver.models.knowledge import Knowledge, slot_of
from memory_solver.models.memory import new_cards
from memory_solver.models.spec import Moment, View

ROUNDS_BETWEEN_DOUBTS = 16
"""One round in so many, the player doubts that described opponents have really forgotten."""


class SlotsByAge(View):
    situation: Situation
    can_forget = True

    def __init__(self, moment: Moment, ordered: int) -> None:
        """`ordered` is as in Knowledge. Fewer means fewer flips to weigh."""
        state, game, memory, theirs = moment
        self._state = state
        self._slots = slots = memory.in_mind(state)
        sizes = dict(game.make_up)
        twos, fours = sizes.get(2, 0), sizes.get(4, 0)
        lefts = list(map(state.deck.cards_left, slots)) if fours else [2] * len(slots)
        knowledge = Knowledge(
            bytes(map(slot_of, map(len, slots.values()), lefts)),
            fours - lefts.count(4),
            twos - lefts.count(2),
            fours + twos if memory.capacity is None else memory.capacity,
            ordered,
        )
        after_pass, their_slots = memory.after_pass, b""
        if theirs is not None:
            theirs.watch(state)
            their_slots = bytes(slot_of(len(known), 2) for known in theirs.slots.values())
            # Turning cards that they had forgotten was no pass. But the description may be wrong,
            # and two bots must not pass for ever, so now and then it counts as one.
            after_pass &= theirs.after_pass or (state.round + 1) % ROUNDS_BETWEEN_DOUBTS == 0
        face_up = bool(state.face_up)
        self.situation = Situation(
            knowledge, moment.lead, after_pass, face_up, memory.face_up_was_remembered, their_slots
        )
        self.a_group_may_be_better_left = fours > 0

    def positions(self, choices: list[Choice]) -> list[int]:
        if choices[0].card is None:
            return new_cards(self._state, self._slots)
        known = list(self._slots.values())
        cards = {
            at for each in self.situation.equivalent_choices(choices) for at in known[each.card]
        }
        return sorted(cards.difference(self._state.face_up))

    def as_choice(self, position: int, reason: Reason) -> Choice:
        slots = enumerate(self._slots.values())
        return Choice(reason, next((index for index, known in slots if position in known), None))

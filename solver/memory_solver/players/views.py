"""A real game as a model sees it, and the way back from the model's choices to real cards."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Any

from memory_solver.game.state import GameState
from memory_solver.models.choices import Choice, Reason, Situation
from memory_solver.models.every_rule.evaluator import Position
from memory_solver.models.every_rule.layout import NAME as EVERY_RULE
from memory_solver.models.every_rule.transitions import NEW_DUDS, START, Attempt, Card, Key
from memory_solver.models.knowledge import KNOWN, Knowledge, slot_of
from memory_solver.models.model import Setting
from memory_solver.models.registry import MODELS
from memory_solver.models.tables import Objective, TableSpec
from memory_solver.players.memory import Memory
from memory_solver.players.player import new_cards

ROUNDS_BETWEEN_DOUBTS = 16
"""One round in so many, the player doubts that described opponents have really forgotten."""


class View(ABC):
    situation: Any
    """What the model's evaluator takes. Every kind has `after_pass`."""

    @property
    @abstractmethod
    def a_group_may_be_better_left(self) -> bool: ...

    @abstractmethod
    def positions(self, choices: list[Choice]) -> list[int]:
        """The face-down cards that these choices, all for one reason, stand for."""

    @abstractmethod
    def as_choice(self, position: int, reason: Reason) -> Choice:
        """Turning this card, for someone who cannot see its face yet."""


def view_of(
    state: GameState, setting: Setting, spec: TableSpec, memory: Memory, theirs: Memory | None
) -> View:
    """`theirs` is the memory of described opponents."""
    lead = 0
    if spec.objective is Objective.WIN:
        lead = 2 * state.scores[state.player] - sum(state.scores[each] for each in state.playing)
    if spec.model == EVERY_RULE:
        return KindsOfKeys(state, setting, memory, lead)
    return SlotsByAge(state, setting, spec, memory, theirs, lead)


class SlotsByAge(View):
    """For the models of pairs, in which memory can fill."""

    situation: Situation

    def __init__(
        self,
        state: GameState,
        setting: Setting,
        spec: TableSpec,
        memory: Memory,
        theirs: Memory | None,
        lead: int,
    ) -> None:
        self._state = state
        self._slots = slots = memory.in_mind(state)
        twos, fours = setting.twos, setting.fours
        lefts = list(map(state.deck.cards_left, slots)) if fours else [2] * len(slots)
        knowledge = Knowledge(
            bytes(map(slot_of, map(len, slots.values()), lefts)),
            fours - lefts.count(4),
            twos - lefts.count(2),
            fours + twos if memory.capacity is None else memory.capacity,
            MODELS[spec.model].ordered_slots(setting),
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
            knowledge, lead, after_pass, face_up, memory.face_up_was_remembered, their_slots
        )

    @property
    def a_group_may_be_better_left(self) -> bool:
        knowledge = self.situation.knowledge
        return bool(knowledge.fours) or any(slot % KNOWN == 4 for slot in knowledge.slots)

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


class KindsOfKeys(View):
    """For the model of every rule, in which nothing is forgotten."""

    situation: Position
    a_group_may_be_better_left = True

    def __init__(self, state: GameState, setting: Setting, memory: Memory, lead: int) -> None:
        self._state = state
        self._key_at: dict[int, Key] = {}
        """For each known card. A dud has the kind that it had while it was new."""
        keys = Counter(dict(zip(NEW_DUDS, setting.duds, strict=True)))
        for cards, count in setting.make_up:
            keys[self._kind(cards, set())] = count
        for name, known in memory.with_every_dud_seen(state).items():
            if state.deck.cards[min(known)].dud:
                self._key_at |= {at: NEW_DUDS[state.deck.side(at)] for at in known}
                keys.subtract(self._key_at[at] for at in known)
            else:
                key = self._kind(state.deck.cards_left(name), known)
                self._key_at |= dict.fromkeys(known, key)
                keys[self._kind(key.cards, set())] -= 1
                keys[key] += 1
        attempt = self._attempt(memory) if state.face_up else START
        self.situation = Position(frozenset((+keys).items()), attempt, lead, memory.after_pass)

    def positions(self, choices: list[Choice]) -> list[int]:
        chosen = {choice.card for choice in choices}
        return [at for at in self._state.legal_flips() if self._card_at(at) in chosen]

    def as_choice(self, position: int, reason: Reason) -> Choice:
        return Choice(reason, self._card_at(position))

    def _kind(self, cards: int, known: set[int]) -> Key:
        if self._state.rules.sides is None:
            return Key((len(known), 0), (cards - len(known), 0))
        second = sum(map(self._state.deck.side, known))
        first = len(known) - second
        return Key((first, second), (cards // 2 - first, cards // 2 - second))

    def _attempt(self, memory: Memory) -> Attempt:
        state, face_up = self._state, self._state.face_up
        return Attempt(
            len(face_up),
            self._key_at[face_up[0]] if state.can_still_match(face_up) else None,
            state.deck.side(face_up[0]),
            sum(state.deck.cards[at].dud for at in face_up),
            showed_a_card=not memory.face_up_was_remembered,
        )

    def _card_at(self, position: int) -> Card:
        state, key = self._state, self._key_at.get(position)
        side = state.deck.side(position)
        if key is None or key.dud or not state.face_up:
            return Card(side, key is None, key)
        if state.can_still_match((*state.face_up, position)):
            return Card(side, False, key, like_the_first=True)
        return Card(side, False)

"""A real game as this model sees it: how many keys there are of each kind."""

from collections import Counter

from memory_solver.models.choices import Choice, Reason
from memory_solver.models.every_rule.evaluator import Position
from memory_solver.models.every_rule.transitions import NEW_DUDS, START, Attempt, Card, Key
from memory_solver.models.memory import Memory
from memory_solver.models.spec import Moment, View


class KindsOfKeys(View):
    situation: Position
    a_group_may_be_better_left = True
    can_forget = False

    def __init__(self, moment: Moment) -> None:
        state, game, memory, _ = moment
        self._state = state
        self._key_at: dict[int, Key] = {}
        """For each known card. A dud has the kind that it had while it was new."""
        keys = Counter(dict(zip(NEW_DUDS, game.set_up.duds, strict=True)))
        for cards, count in game.make_up:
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
        self._known_up = tuple(at for at in state.face_up if at in self._key_at)
        """All the face-up cards, but for new ones that have only been named."""
        named = tuple(state.deck.side(at) for at in state.named if at not in self._key_at)
        attempt = self._attempt(memory) if self._known_up else START
        kinds = frozenset((+keys).items())
        self.situation = Position(kinds, attempt, moment.lead, memory.after_pass, named)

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
        state, face_up = self._state, self._known_up
        return Attempt(
            len(face_up),
            self._key_at[face_up[0]] if state.can_still_match(face_up) else None,
            state.deck.side(face_up[0]),
            sum(state.deck.cards[at].dud for at in face_up),
            showed_a_card=not (state.named or memory.face_up_was_remembered),
        )

    def _card_at(self, position: int) -> Card:
        state, key = self._state, self._key_at.get(position)
        side = state.deck.side(position)
        if key is None or key.dud or not self._known_up:
            return Card(side, key is None, key)
        if state.can_still_match((*self._known_up, position)):
            return Card(side, False, key, like_the_first=True)
        return Card(side, False)

"""Follows one player through one game, and collects the evidence of each of their flips."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.events import Action, Attempt, Flip, is_flip
from memory_solver.game.sightings import SHUFFLED, Peek
from memory_solver.game.state import GameState
from memory_solver.rating.luck import BlindFlips
from memory_solver.rating.recall import LEVELS, MAX_CARDS_OF_A_KEY, ByLevel, Recall


@dataclass
class Evidence:
    chances: int = 0
    recalled: int = 0
    log_likelihood: ByLevel | None = None
    """None until something has tested the player's memory."""
    blind_flips: BlindFlips = field(default_factory=Counter)

    def add(self, other: "Evidence") -> None:
        self.chances += other.chances
        self.recalled += other.recalled
        self.blind_flips.update(other.blind_flips)
        if other.log_likelihood is not None:
            self.weigh(other.log_likelihood)

    def weigh(self, log_likelihood: ByLevel) -> None:
        before = np.zeros(LEVELS.size) if self.log_likelihood is None else self.log_likelihood
        self.log_likelihood = before + log_likelihood


class Witness:
    def __init__(self, state: GameState, player: int, budget: Budget) -> None:
        self.evidence = Evidence()
        self._state = state
        self._player = player
        self._budget = budget
        self._watched = 0
        self._had_a_chance = False
        """In this attempt."""
        self._forget_all()
        # A snapshot does not say who has flipped since a peek.
        self._betrayed.update(state.peeks)

    def push(self, action: Action) -> None:
        state = self._state
        self._watch()
        if not state.face_up:
            self._had_a_chance = False
        if is_flip(action) and state.player == self._player:
            self._before_flip(action if isinstance(action, Flip) else Flip(int(action)))
        elif is_flip(action) and state.peeks:
            self._budget.spend(len(state.peeks))
            self._betrayed.update(at for at, turns in state.peeks.items() if state.player in turns)
        attempt = state.push(action)
        self.evidence.recalled += bool(self._had_a_chance and attempt and attempt.matched)

    def _forget_all(self) -> None:
        deck = self._state.deck
        self._seen: defaultdict[str, set[int]] = defaultdict(set)
        """By key, the lying cards that this player has seen."""
        self._unseen = Counter(map(deck.side, deck.on_table))
        self._betrayed: set[int] = set()
        """The cards that another player peeked at before a flip, which may give them away."""
        self._own_turn: int | None = None
        can_follow = deck.dealt[-1][0] <= MAX_CARDS_OF_A_KEY and deck.make_up() is not None
        self._recall = Recall(self._state) if can_follow else None

    def _watch(self) -> None:
        state = self._state
        for position, key, occasion in state.sightings[self._watched :]:
            if occasion is SHUFFLED:
                self._forget_all()
            elif not isinstance(occasion, Peek) or occasion.player == self._player:
                self._see(position, key)
            if isinstance(occasion, Attempt) and occasion.matched:
                self._take(key, occasion.positions)
        self._watched = len(state.sightings)

    def _see(self, position: int, key: str) -> None:
        self._budget.spend(8)
        self._unseen[self._state.deck.side(position)] -= position not in self._seen[key]
        self._seen[key].add(position)
        if self._recall:
            self._reach(self._recall, self._state.last_seen(position, self._player))
            self._recall.see(position)

    def _take(self, key: str, positions: tuple[int, ...]) -> None:
        self._seen[key].difference_update(positions)
        if not self._seen[key]:
            del self._seen[key]
        if self._recall:
            for position in positions:
                self._recall.take(position)

    def _reach(self, recall: Recall, turn: int | None) -> None:
        """Fades the memory once for each of the player's turns that has started by then."""
        own_turn = ((turn or 0) - self._player) // self._state.rules.players
        if self._own_turn is not None and own_turn > self._own_turn:
            self._budget.spend(15 + recall.size // 150)
            recall.fade(own_turn - self._own_turn)
        self._own_turn = own_turn if self._own_turn is None else max(own_turn, self._own_turn)

    def _before_flip(self, flip: Flip) -> None:
        state, position = self._state, int(flip.position)
        if flip.card is not None:
            state.deck.learn(position, state.deck.reader.read(flip.card))
        key = state.deck.cards[position].key
        self._budget.spend(
            50
            + len(self._seen)
            + len(state.peeks)
            + (self._recall.size // 200 if self._recall else 0)
        )
        wanted = None
        if state.face_up and state.can_still_match(state.face_up):
            wanted = state.deck.cards[state.face_up[0]].key
        if position not in self._seen.get(key, ()) and (wanted or not state.face_up):
            self._blind_flip(position, key, wanted)

        is_a_chance = wanted is not None and self._has_seen_the_rest(wanted, position)
        self.evidence.chances += is_a_chance and not self._had_a_chance
        self._had_a_chance |= is_a_chance
        if recall := self._recall:
            self._reach(recall, state.turn)
            if not state.face_up:
                recall.first_flip(position)
            elif (chance := recall.later_flip(position)) is not None and is_a_chance:
                self.evidence.weigh(np.log(chance if key == wanted else 1 - chance))

    def _has_seen_the_rest(self, key: str, position: int) -> bool:
        if self._state.rules.sides is None:
            return len(self._seen[key]) >= self._state.rules.group_size
        return self._seen_on(key, self._state.deck.side(position)) > 0

    def _seen_on(self, key: str, side: int) -> int:
        if self._state.rules.sides is None:
            return len(self._seen[key])
        self._budget.spend(len(self._seen[key]) // 4)
        return sum(self._state.deck.side(at) == side for at in self._seen[key])

    def _blind_flip(self, position: int, key: str, wanted: str | None) -> None:
        """A useful card matches the face-up one, or as a first card has a partner that was seen."""
        state, deck, side = self._state, self._state.deck, self._state.deck.side(position)
        self._betrayed = {at for at in self._betrayed if state.last_seen(at, self._player) is None}
        if deck.make_up() is None or self._betrayed:
            return
        sided = state.rules.sides is not None
        useful_keys = (
            [wanted]
            if wanted
            else [
                each
                for each, seen in self._seen.items()
                if not deck.cards[next(iter(seen))].dud
                and (not sided or self._seen_on(each, 1 - side))
            ]
        )
        useful = sum(
            deck.cards_left(k) // (1 + sided) - self._seen_on(k, side) for k in useful_keys
        )
        self.evidence.blind_flips[useful / self._unseen[side], key in useful_keys, not wanted] += 1

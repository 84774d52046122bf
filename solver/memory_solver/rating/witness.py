"""Follows one player through one game, and collects the evidence of each of their flips."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.events import Action, Attempt, Flip, Skip, is_flip
from memory_solver.game.sightings import SHUFFLED, Peek
from memory_solver.game.state import GameState
from memory_solver.players.forgetting import own_turns
from memory_solver.rating.choice import Choice
from memory_solver.rating.evidence import Evidence
from memory_solver.rating.luck import BlindFlip
from memory_solver.rating.recall import MAX_CARDS_OF_A_KEY, Recall

SURE = 0.999
"""No hit is expected with more than this chance, nor any miss."""


class Witness:
    def __init__(self, state: GameState, player: int, budget: Budget) -> None:
        deck, rules = state.deck, state.rules
        empty = frozenset(range(deck.cells)) - deck.on_table - deck.taken
        self._evidence = Evidence(
            state.history_known, empty, rules.sides is not None, rules.group_size
        )
        self._state = state
        self._player = player
        self._budget = budget
        self._watched = 0
        self._had_a_chance = False
        """In this attempt."""
        self._decks = [deck]
        """Each shuffle makes another."""
        self._forget_all()
        # A snapshot does not say who has flipped since a peek.
        self._betrayed.update(state.peeks)
        self._watch()
        self._evidence.first_sights.clear()

    def push(self, action: Action) -> None:
        state, evidence = self._state, self._evidence
        is_on = state.player == self._player
        if not state.face_up:
            self._had_a_chance = False
        if is_flip(action):
            flip = action if isinstance(action, Flip) else Flip(action)
            evidence.flips.append(int(flip.position))
            if is_on:
                self._before_flip(flip)
            elif state.peeks:
                self._budget.spend(len(state.peeks))
                peeked = (at for at, turns in state.peeks.items() if state.player in turns)
                self._betrayed.update(peeked)
        evidence.attempts_skipped += is_on and bool(state.face_up) and isinstance(action, Skip)
        attempt = state.push(action)
        evidence.recalled += bool(self._had_a_chance and attempt and attempt.matched)
        self._watch()

    def evidence(self) -> Evidence:
        evidence, state, first = self._evidence, self._state, self._decks[0]
        evidence.attempts = [each for each in state.attempts if each.player == self._player]
        evidence.finished = state.finished
        evidence.deal = {at: card.key for at, card in first.cards.items() if not card.dud}
        evidence.whole_deal = len(evidence.deal) == first.groups_dealt * evidence.group_size
        for before, after in pairwise(self._decks):
            # Only cards of one side can trade places.
            lying = Counter(map(before.side, before.on_table))
            for at in before.on_table & before.cards.keys() & after.cards.keys():
                if not (card := before.cards[at]).dud:
                    evidence.stayed += card.key == after.cards[at].key
                    alike = before.cards_left(card.key) / (1 + evidence.sides)
                    evidence.stayed_by_chance += alike / lying[before.side(at)]
        return evidence

    def _forget_all(self) -> None:
        deck = self._state.deck
        self._seen: defaultdict[str, set[int]] = defaultdict(set)
        """By key, the lying cards that this player has seen."""
        self._unseen = Counter(map(deck.side, deck.on_table)) - Counter(dict(enumerate(deck.duds)))
        """By side, and without duds."""
        self._betrayed: set[int] = set()
        """The cards that another player peeked at before a flip, which may give them away."""
        self._own_turn: int | None = None
        can_follow = deck.dealt[-1][0] <= MAX_CARDS_OF_A_KEY and deck.make_up() is not None
        self._recall = Recall(self._state) if can_follow else None

    def _watch(self) -> None:
        state = self._state
        for position, key, occasion in state.sightings[self._watched :]:
            if occasion is SHUFFLED:
                self._decks.append(state.deck)
                self._forget_all()
            elif not isinstance(occasion, Peek) or occasion.player == self._player:
                self._see(position, key)
            if isinstance(occasion, Attempt) and occasion.matched:
                self._take(key, occasion.positions)
        self._watched = len(state.sightings)

    def _see(self, position: int, key: str) -> None:
        self._budget.spend(10 + len(self._seen) // 4)
        deck = self._state.deck
        if position not in self._seen[key]:
            self._unseen[deck.side(position)] -= not deck.cards[position].dud
            self._seen[key].add(position)
            self._evidence.first_sights.add(position)
        if self._recall:
            self._reach(self._recall, self._state.last_seen(position, self._player))
            self._recall.see(position)

    def _take(self, key: str, positions: tuple[int, ...]) -> None:
        self._seen[key].difference_update(positions)
        if not self._seen[key]:
            del self._seen[key]
        if self._recall:
            self._recall.take(positions)

    def _reach(self, recall: Recall, turn: int | None) -> None:
        """Fades the memory once for each of the player's turns that has started by then."""
        own_turn = own_turns(turn or 0, self._player, self._state.rules.players)
        if self._own_turn is not None and own_turn > self._own_turn:
            self._budget.spend(15 + recall.chances.size // 300)
            recall.fade(own_turn - self._own_turn)
        self._own_turn = own_turn if self._own_turn is None else max(own_turn, self._own_turn)

    def _before_flip(self, flip: Flip) -> None:
        state, evidence, position = self._state, self._evidence, int(flip.position)
        if flip.card is not None:
            state.deck.learn(position, state.deck.reader.read(flip.card))
        key = state.deck.cards[position].key
        self._budget.spend(50 + len(self._seen) + len(state.peeks))
        wanted = None
        if state.face_up and state.can_still_match(state.face_up):
            wanted = state.deck.cards[state.face_up[0]].key
        if position not in self._seen.get(key, ()) and (wanted or not state.face_up):
            self._blind_flip(position, key, wanted)

        is_a_chance = wanted is not None and self._has_seen_the_rest(wanted, position)
        evidence.chances += is_a_chance and not self._had_a_chance
        self._had_a_chance |= is_a_chance
        if recall := self._recall:
            self._reach(recall, state.turn)
            self._budget.spend(state.deck.cells // 10 + recall.chances.size // 100)
            choice = Choice(state, recall, position)
            if is_a_chance:
                hit = choice.chance_of_a_partner().clip(1 - SURE, SURE)
                evidence.tests.append(np.log(hit if key == wanted else 1 - hit))
            evidence.all_flips += np.log(choice.make())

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
        """Duds are left out, since an app may always put one in the same place."""
        state, deck, side = self._state, self._state.deck, self._state.deck.side(position)
        self._betrayed = {at for at in self._betrayed if state.last_seen(at, self._player) is None}
        if deck.make_up() is None or self._betrayed or deck.cards[position].dud:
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
        flip = BlindFlip(useful / self._unseen[side], key in useful_keys, first=not wanted)
        self._evidence.blind_flips[flip] += 1

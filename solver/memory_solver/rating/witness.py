"""Follows one player through one game, and collects the evidence of each of their flips."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from memory_solver.game.events import Action, Attempt, Flip, Skip, is_flip
from memory_solver.game.sightings import SHUFFLED, Peek
from memory_solver.game.state import GameState
from memory_solver.players.forgetting import own_turns
from memory_solver.rating.choice import Choice
from memory_solver.rating.evidence import Evidence
from memory_solver.rating.recall import MAX_CARDS_OF_A_KEY, Recall
from memory_solver.rating.sight import Sight

SURE = 0.999
"""No hit is expected with more than this chance, nor any miss."""


def steps_to_witness(played: GameState, player: int) -> int:
    """About how much work a `Witness` has with the game that led to this state."""
    deck, sightings = played.deck, played.sightings
    keys = len({key for _, key, _ in sightings})
    peeks = min(deck.cells, sum(isinstance(occasion, Peek) for _, _, occasion in sightings))
    flips = played.flips_made - (played.start.flips_made if played.start else 0)
    own = flips - sum(len(each.positions) for each in played.attempts if each.player != player)
    sets = 1 << min(deck.dealt[-1][0], MAX_CARDS_OF_A_KEY)
    # On average, half of the keys are in memory.
    weighing = 55 + deck.cells // 8 + keys * sets * 3 // 4
    return 500 + 5 * deck.cells + len(sightings) * (10 + keys // 4) + flips * peeks + own * weighing


class Witness:
    def __init__(self, state: GameState, player: int, on_sighting: Callable[[], None]) -> None:
        deck, rules = state.deck, state.rules
        empty = frozenset(range(deck.cells)) - deck.on_table - deck.taken
        self._evidence = Evidence(
            state.history_known, empty, rules.sides is not None, rules.group_size
        )
        self._state = state
        self._player = player
        self._on_sighting = on_sighting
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

    def follow(self, actions: Iterable[Action]) -> Evidence:
        for action in actions:
            self._push(action)
        return self._whole_evidence()

    def _push(self, action: Action) -> None:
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
                peeked = (at for at, turns in state.peeks.items() if state.player in turns)
                self._betrayed.update(peeked)
        evidence.attempts_skipped += is_on and bool(state.face_up) and isinstance(action, Skip)
        attempt = state.push(action)
        evidence.recalled += bool(self._had_a_chance and attempt and attempt.matched)
        self._watch()

    def _whole_evidence(self) -> Evidence:
        evidence, state, first = self._evidence, self._state, self._decks[0]
        evidence.attempts = [each for each in state.attempts if each.player == self._player]
        evidence.finished, evidence.pairs_left = state.finished, state.pairs_left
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
        self._sight = Sight(self._state)
        self._betrayed: set[int] = set()
        """The cards that another player peeked at before a flip, which may give them away."""
        self._own_turn: int | None = None
        can_follow = deck.dealt[-1][0] <= MAX_CARDS_OF_A_KEY and deck.make_up() is not None
        self._recall = Recall(self._state) if can_follow else None

    def _watch(self) -> None:
        state = self._state
        for position, key, occasion in state.sightings[self._watched :]:
            self._on_sighting()
            if occasion is SHUFFLED:
                self._decks.append(state.deck)
                self._forget_all()
            elif not isinstance(occasion, Peek) or occasion.player == self._player:
                self._see(position)
            if isinstance(occasion, Attempt) and occasion.matched:
                self._take(key, occasion.positions)
        self._watched = len(state.sightings)

    def _see(self, position: int) -> None:
        self._notice(position)
        if self._recall:
            self._reach(self._recall, self._state.last_seen(position, self._player))
            self._recall.see(position)

    def _notice(self, position: int) -> None:
        if not self._sight.has_seen(position):
            self._sight.see(position)
            self._evidence.first_sights.add(position)

    def _take(self, key: str, positions: tuple[int, ...]) -> None:
        self._sight.take(key, positions)
        if self._recall:
            self._recall.take(positions)

    def _reach(self, recall: Recall, turn: int | None) -> None:
        """Fades the memory once for each of the player's turns that has started by then."""
        own_turn = own_turns(turn or 0, self._player, self._state.rules.players)
        if self._own_turn is not None and own_turn > self._own_turn:
            recall.fade(own_turn - self._own_turn)
        self._own_turn = own_turn if self._own_turn is None else max(own_turn, self._own_turn)

    def _before_flip(self, flip: Flip) -> None:
        state, evidence, position = self._state, self._evidence, int(flip.position)
        if flip.card is not None:
            state.deck.learn(position, state.deck.reader.read(flip.card))
        sight, face_up, cards = self._sight, state.face_up, state.deck.cards
        is_a_test = bool(face_up) and state.can_still_match(face_up)
        is_a_test = is_a_test and sight.has_seen_a_group(cards[face_up[0]].key)
        is_a_chance = is_a_test
        if state.rules.together:
            is_a_chance = not face_up and any(map(sight.has_seen_a_group, sight.by_key))
        evidence.chances += is_a_chance and not self._had_a_chance
        self._had_a_chance |= is_a_chance
        if recall := self._recall:
            self._reach(recall, state.turn)
            choice = Choice(state, recall, position)
            if is_a_test:
                hit = choice.chance_of_a_partner().clip(1 - SURE, SURE)
                matches = cards[position].key == cards[face_up[0]].key
                evidence.tests.append(np.log(hit if matches else 1 - hit))
            evidence.all_flips += np.log(choice.make())

        if not state.rules.together:
            self._guess(position, face_up)
        elif len(face_up) + 1 == state.rules.group_size:
            # The order of naming means nothing, so the new cards are guesses at the known ones.
            attempt = tuple(sorted((*face_up, position), key=sight.has_seen, reverse=True))
            for index, named in enumerate(attempt):
                self._guess(named, attempt[:index])
                self._notice(named)

    def _guess(self, position: int, earlier: tuple[int, ...]) -> None:
        state = self._state
        self._betrayed = {at for at in self._betrayed if state.last_seen(at, self._player) is None}
        can_tell = not self._betrayed and state.deck.make_up() is not None
        if can_tell and (flip := self._sight.blind_flip(position, earlier)):
            self._evidence.blind_flips[flip] += 1

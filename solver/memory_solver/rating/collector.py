"""Follows one player through one game, and collects the evidence of each of their flips."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from memory_solver.budget import Budget
from memory_solver.game.events import Action, Attempt, Flip, Skip, is_flip
from memory_solver.game.observations import SHUFFLED, Peek
from memory_solver.game.state import GameState
from memory_solver.rating.evidence import Evidence
from memory_solver.rating.recall import steps_to_recall
from memory_solver.rating.seen_cards import SeenCards
from memory_solver.simulation.play_outs import steps_to_start


def steps_to_rate(played: GameState, actions: Iterable[Action]) -> int:
    """About how much work it is to rate these actions, which led to this state."""
    deck, observations = played.deck, played.observations
    previewed = 0 if played.previewed_in is None else deck.cells
    keys = len({key for _, key, _, _ in observations}) + previewed // 2
    runs = 1 + sum(is_flip(then) > is_flip(first) for first, then in pairwise(actions))
    starts = 2 * runs * steps_to_start(deck.cells, 1) if played.rules.players == 1 else 0
    return (
        500 + starts + (len(observations) + previewed) * (10 + keys // 4 + steps_to_recall(played))
    )


class EvidenceCollector:
    def __init__(self, state: GameState, player: int, budget: Budget) -> None:
        deck, rules = state.deck, state.rules
        self._evidence = Evidence(
            state.flips_made,
            state.history_known,
            frozenset(range(deck.cells)) - deck.on_table - deck.taken,
            rules.sides is not None,
            rules.group_size,
        )
        self._state = state
        self._player = player
        self._budget = budget
        self._watched = 0
        self._had_a_chance = False
        """In this attempt."""
        self._decks = [deck]
        """Each shuffle makes another."""
        self._shuffled_at: int | None = None
        self._forget_all()
        self._watch()
        # A snapshot does not say who has flipped since a peek.
        for seat in range(rules.players):
            self._give_peeks_away(seat)
        self._evidence.first_sights.clear()

    def follow(self, actions: Iterable[Action], guessed: set[int]) -> Evidence:
        """The faces at the `guessed` positions are not known to be the real ones."""
        for action in actions:
            self._push(action)
        return self._whole_evidence(guessed)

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
            else:
                self._give_peeks_away(state.player)
        evidence.attempts_skipped += is_on and bool(state.face_up) and isinstance(action, Skip)
        attempt = state.push(action)
        evidence.recalled += bool(self._had_a_chance and attempt and attempt.matched)
        self._watch()

    def _whole_evidence(self, guessed: set[int]) -> Evidence:
        evidence, state, first = self._evidence, self._state, self._decks[0]
        evidence.attempts = [each for each in state.attempts if each.player == self._player]
        evidence.finished, evidence.pairs_left = state.finished, state.pairs_left
        known = {at: card for at, card in first.cards.items() if at not in guessed}
        evidence.deal = {at: card.key for at, card in known.items() if not card.dud}
        evidence.whole_deal = len(evidence.deal) == first.groups_dealt * evidence.group_size
        for before, after in pairwise(self._decks):
            # Only cards of one side can trade places.
            lying = Counter(map(before.side, before.on_table))
            for at in before.on_table & before.cards.keys() & after.cards.keys() - guessed:
                if not (card := before.cards[at]).dud:
                    evidence.stayed += card.key == after.cards[at].key
                    alike = before.cards_left(card.key) / (1 + evidence.sides)
                    evidence.stayed_by_chance += alike / lying[before.side(at)]
        return evidence

    def _forget_all(self) -> None:
        self._seen = SeenCards(self._state)
        self._may_know = SeenCards(self._state)
        """Also what the others' play may have given away. Luck is counted as if it had."""
        self._secrets: dict[int, list[int]] = {}
        """By player, the cards that they have peeked at since their last flip."""

    def _give_peeks_away(self, player: int) -> None:
        for position in self._secrets.pop(player, ()):
            if position in self._state.deck.on_table:
                self._may_know.see(position)

    def _watch(self) -> None:
        state = self._state
        for position, key, occasion, _ in state.observations[self._watched :]:
            self._budget.spend(10 + len(self._seen.by_key) // 4)
            if occasion is SHUFFLED:
                self._decks.append(state.deck)
                self._shuffled_at = state.flips_made
                self._forget_all()
            elif isinstance(occasion, Peek) and occasion.player != self._player:
                self._secrets.setdefault(occasion.player, []).append(position)
            else:
                self._see(position)
            if isinstance(occasion, Attempt) and occasion.matched:
                self._seen.take(key, occasion.positions)
                self._may_know.take(key, occasion.positions)
        self._watched = len(state.observations)

    def _see(self, position: int) -> None:
        if not self._seen.has_seen(position):
            self._seen.see(position)
            self._may_know.see(position)
            self._evidence.first_sights.add((self._shuffled_at, position))

    def _before_flip(self, flip: Flip) -> None:
        state, evidence, position = self._state, self._evidence, int(flip.position)
        state.learn(flip)
        seen, face_up = self._seen, state.face_up
        if state.rules.together:
            is_a_chance = not face_up and any(map(seen.has_seen_a_group, seen.by_key))
        else:
            is_a_chance = bool(face_up) and state.can_still_match(face_up)
            is_a_chance = is_a_chance and seen.has_seen_a_group(state.deck.cards[face_up[0]].key)
        evidence.chances += is_a_chance and not self._had_a_chance
        self._had_a_chance |= is_a_chance

        if not state.rules.together:
            self._guess(position, face_up)
        elif len(face_up) + 1 == state.rules.group_size:
            # The order of naming means nothing, so the new cards are guesses at the known ones.
            attempt = tuple(sorted((*face_up, position), key=self._may_know.has_seen, reverse=True))
            for index, named in enumerate(attempt):
                self._guess(named, attempt[:index])
                self._see(named)

    def _guess(self, position: int, earlier: tuple[int, ...]) -> None:
        if not self._seen.is_a_guess(position, earlier):
            return
        if self._may_know.has_seen(position) or self._state.deck.make_up() is None:
            self._evidence.guesses_left_out += 1
        else:
            self._evidence.blind_flips[self._may_know.blind_flip(position, earlier)] += 1

"""Follows a game as a player with a given memory does."""

from memory_solver.advice.choices import Choice, Situation
from memory_solver.advice.position import Position, slot_of
from memory_solver.errors import choice
from memory_solver.fours.layout import fours_spec
from memory_solver.pairs.specs import most_pairs, pair_spec
from memory_solver.rules.memory import Memory
from memory_solver.rules.referee import Attempt, Entry, Referee
from memory_solver.tables import Objective, TableSpec


class Observer:
    def __init__(self, referee: Referee, capacity: int | None, objective: Objective | None) -> None:
        self.referee = referee
        self.alone = referee.game.players == 1
        usual = Objective.SOLO if self.alone else Objective.MARGIN
        self.objective = choice(Objective, objective or usual, "objective")
        self.memory = Memory(capacity)
        for position, card in referee.seen.items():
            if position not in referee.deck.taken:
                self.memory.see(position, card.key)
        # A snapshot cannot tell what was remembered, only what had been seen.
        self.face_up_was_remembered = referee.face_up_seen_before
        self.after_pass = referee.last_miss_seen_before

    def flip(self, entry: Entry) -> Attempt | None:
        attempt = self.referee.flip(entry)
        position = entry.flip.position
        key = self.referee.seen[position].key
        remembered = self.memory.holds(position, key)
        self.memory.see(position, key)
        if attempt is not None:
            self.after_pass = remembered and self.face_up_was_remembered and not attempt.matched
            if attempt.matched:
                self.memory.remove(attempt.positions, key)
        self.face_up_was_remembered = remembered and attempt is None
        return attempt

    def slots(self) -> dict[str, set[int]]:
        """Memory, with the face-up card last: it is in plain sight even at capacity 0."""
        face_up = self.referee.face_up
        if face_up is None or self.memory.slots:
            return self.memory.slots
        return {self.referee.seen[face_up].key: {face_up}}

    def new_cards(self) -> list[int]:
        deck = self.referee.deck
        known = deck.taken.union(deck.blanks, *self.slots().values())
        return [position for position in range(deck.cells) if position not in known]

    def remembered(self, choices: list[Choice]) -> list[int]:
        """The face-down cards in the slots that these choices name."""
        slots = list(self.slots().values())
        known = {p for each in choices if each.slot is not None for p in slots[each.slot]}
        return sorted(known - {self.referee.face_up})

    def outlasts_a_snapshot(self, first_cards: list[int]) -> list[int]:
        """Of these cards of known pairs, those whose partner a snapshot would still remember.

        A snapshot lists only each card's latest flip. Turning a card again drops its earlier
        flip, which may be all that kept the older partner in memory.
        """
        referee, capacity = self.referee, self.memory.capacity
        if capacity is None:
            return first_cards
        recent, keys = set(), set()
        for position, card in reversed(referee.seen.items()):
            if position not in referee.deck.taken:
                keys.add(card.key)
                if len(keys) > capacity:
                    break
                recent.add(position)
        slots = self.memory.slots
        return [p for p in first_cards if (slots[referee.seen[p].key] - {p}) & recent]

    def solved_situation(self) -> tuple[Situation, TableSpec] | None:
        """The game as a model sees it, and that model's table. None if no model covers it."""
        referee, slots = self.referee, self.slots()
        make_up = referee.deck.make_up()
        if make_up is None or not make_up.keys() <= {2, 4} or not self._seats_fit():
            return None
        keys, capacity = make_up.total(), self.memory.capacity
        if make_up[4]:
            spec = fours_spec(keys, capacity, self.objective)
            ordered = keys if capacity is not None and keys > capacity else 0
        else:
            fits = keys <= most_pairs(self.objective)
            spec = pair_spec(keys, capacity, self.objective) if fits else None
            # Age matters only to a pair left lying, and one attempt pushes out at most two slots.
            ordered = 2
        if spec is None:
            return None

        lefts = [referee.deck.cards_left(key) for key in slots]
        position = Position(
            slots=bytes(map(slot_of, map(len, slots.values()), lefts)),
            fours=make_up[4] - lefts.count(4),
            twos=make_up[2] - lefts.count(2),
            capacity=keys if capacity is None else capacity,
            ordered=ordered,
        )
        lead = 2 * referee.scores[referee.player] - sum(referee.scores)
        face_up = referee.face_up is not None
        return Situation(
            position, lead, self.after_pass, face_up, self.face_up_was_remembered
        ), spec

    def _seats_fit(self) -> bool:
        game = self.referee.game
        return (
            self.alone
            if self.objective is Objective.SOLO
            else game.players == 2 and game.extra_turn
        )

"""The rules of a turn, as a state machine: flips go in, and illegal ones are named."""

from enum import StrEnum
from typing import NamedTuple

from memory_solver.errors import SetupError, number, quoted, whole
from memory_solver.rules.cards import Card
from memory_solver.rules.deck import Deck
from memory_solver.rules.game import MAX_PLAYERS, Flip, Game, Seen, Snapshot
from memory_solver.rules.snapshot import restore


class Code(StrEnum):
    """Why a flip is illegal. The first that applies is reported."""

    GAME_OVER = "game_over"
    TURN_OVER = "turn_over"
    WRONG_PLAYER = "wrong_player"
    OUT_OF_RANGE = "out_of_range"
    BLANK_POSITION = "blank_position"
    ALREADY_TAKEN = "already_taken"
    SAME_CARD = "same_card"
    CARD_CHANGED = "card_changed"
    IMPOSSIBLE_CARD = "impossible_card"
    REVEAL_TOO_SHORT = "reveal_too_short"


class Violation(NamedTuple):
    code: Code
    field: str
    index: int  # type: ignore[assignment]
    message: str


class IllegalFlip(SetupError):
    def __init__(self, violation: Violation) -> None:
        code, field, index, message = violation
        super().__init__(f"{field}[{index}]", f"illegal flip ({code}): {message}")
        self.violation = violation


class Entry(NamedTuple):
    """A flip with its card read, and its place in the game document."""

    flip: Flip
    card: Card | None
    field: str
    index: int  # type: ignore[assignment]


class Attempt(NamedTuple):
    player: int
    positions: tuple[int, int]
    matched: bool


class Referee:
    """Starts at the game's snapshot. An illegal flip leaves the state as it was."""

    def __init__(self, game: Game) -> None:
        number(game.reveal_ms, "reveal_ms", least=0)
        if not 1 <= whole(game.players, "players") <= MAX_PLAYERS:
            raise SetupError("players", f"{game.players} cannot play; give 1 to {MAX_PLAYERS}")
        start = game.start or Snapshot()
        self.game = game
        self.deck = Deck(game)
        self.scores, self.seen = restore(start, self.deck, game.players)
        self.player = start.player
        self.face_up = start.face_up
        self.flips_made = start.flips_made
        self.turns_ended = 0
        self.face_up_seen_before = start.face_up is not None and start.face_up_seen_before
        self.last_miss_seen_before = start.last_miss_seen_before
        self._last_miss_at_ms = start.last_miss_at_ms

    @property
    def finished(self) -> bool:
        return self.deck.pairs_left == 0

    @property
    def winners(self) -> list[int]:
        top = max(self.scores)
        return [p for p, score in enumerate(self.scores) if score == top] if self.finished else []

    def snapshot(self) -> Snapshot:
        return Snapshot(
            player=self.player,
            scores=list(self.scores),
            taken=sorted(self.deck.taken),
            face_up=self.face_up,
            seen=[Seen(position, card.face) for position, card in self.seen.items()],
            face_up_seen_before=self.face_up_seen_before,
            last_miss_seen_before=self.last_miss_seen_before,
            last_miss_at_ms=self._last_miss_at_ms,
            flips_made=self.flips_made,
        )

    def flip(self, entry: Entry, *, turn_over: bool = False) -> Attempt | None:
        """Turns one card, or raises IllegalFlip. Returns the attempt that a second card ends."""
        objection = self._cannot_turn(entry.flip, turn_over)
        if objection is None:
            card = self._face(entry)
            objection = self._cannot_show(entry.flip, card) or self._too_soon(entry.flip)
        if objection is not None:
            raise IllegalFlip(Violation(objection[0], entry.field, entry.index, objection[1]))
        return self._turn(entry.flip, card)

    def _cannot_turn(self, flip: Flip, turn_over: bool) -> tuple[Code, str] | None:
        position = flip.position
        if self.finished:
            return Code.GAME_OVER, "the last pair has been taken"
        if turn_over:
            return Code.TURN_OVER, f"the turn has ended, and player {self.player} starts the next"
        if flip.player is not None and flip.player != self.player:
            return Code.WRONG_PLAYER, f"player {self.player} is on, not player {flip.player}"
        if not 0 <= position < self.deck.cells:
            return Code.OUT_OF_RANGE, f"positions are 0 to {self.deck.cells - 1}, not {position}"
        if position in self.deck.blanks:
            return Code.BLANK_POSITION, f"position {position} is an empty cell"
        if position in self.deck.taken:
            return Code.ALREADY_TAKEN, f"the card at {position} has been taken"
        if position == self.face_up:
            return Code.SAME_CARD, f"the card at {position} is already face up"
        return None

    def _face(self, entry: Entry) -> Card:
        card = entry.card or self.deck.cards.get(entry.flip.position)
        if card is None:
            raise SetupError(
                f"{entry.field}[{entry.index}].card",
                "the face is missing; with size, each flip is an object with position and card",
            )
        return card

    def _cannot_show(self, flip: Flip, card: Card) -> tuple[Code, str] | None:
        known = self.deck.cards.get(flip.position)
        if card is known:
            return None
        if known is not None and not card.could_be(known):
            # The card that does lie there may not have been turned, so it is not named.
            return Code.CARD_CHANGED, f"position {flip.position} does not hold {quoted(card.face)}"
        objection = self.deck.objection(flip.position, card)
        return None if objection is None else (Code.IMPOSSIBLE_CARD, objection)

    def _too_soon(self, flip: Flip) -> tuple[Code, str] | None:
        if flip.at_ms is None or self._last_miss_at_ms is None:
            return None
        # Rounded, since 8192.3 - 3192.3 is not 5000 in floats.
        shown, least = round(flip.at_ms - self._last_miss_at_ms, 3), self.game.reveal_ms
        if shown >= least:
            return None
        return Code.REVEAL_TOO_SHORT, f"the miss was in view for {shown:.10g} ms, not {least} ms"

    def _turn(self, flip: Flip, card: Card) -> Attempt | None:
        position, first = flip.position, self.face_up
        seen_before = self.seen.pop(position, None) is not None
        self.seen[position] = self.deck.learn(position, card)
        self.flips_made += 1
        self._last_miss_at_ms = None
        if first is None:
            self.face_up, self.face_up_seen_before = position, seen_before
            return None

        attempt = Attempt(self.player, (first, position), self.seen[first].key == card.key)
        both_seen_before = self.face_up_seen_before and seen_before
        self.last_miss_seen_before = both_seen_before and not attempt.matched
        self.face_up, self.face_up_seen_before = None, False
        if attempt.matched:
            self.deck.take(first)
            self.deck.take(position)
            self.scores[self.player] += 1
        else:
            self._last_miss_at_ms = flip.at_ms
        if not (attempt.matched and self.game.extra_turn):
            self.player = (self.player + 1) % self.game.players
            self.turns_ended += 1
        return attempt

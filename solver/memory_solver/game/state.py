"""A game in progress, and every rule of play.

A player's turn is one or more attempts, and an attempt is two or more flips. A match takes its
cards off the table and, with `extra_turn`, earns another attempt. A miss ends the turn. Turns go
round the players who have not left. The game is over when no match is left to make, or when the app
ends it. With `together`, the cards of an attempt come into view only once it is over.
"""

from collections.abc import Iterable, Sequence
from copy import copy

from memory_solver.errors import SetupError, number, quoted, whole
from memory_solver.game.base_state import BaseGameState
from memory_solver.game.cards import Card, Face
from memory_solver.game.deck.deal import first_deck, with_taken_cells
from memory_solver.game.deck.hidden import HiddenDeck
from memory_solver.game.deck.shuffle import shuffled
from memory_solver.game.events import (
    Action,
    Attempt,
    End,
    Flip,
    IllegalAction,
    Leave,
    Show,
    Shuffle,
    Skip,
    ViolationCode,
)
from memory_solver.game.looks import Previews
from memory_solver.game.observations import (
    FIRST_FLIP,
    MIDDLE_FLIP,
    SHOWN,
    SHUFFLED,
    Occasion,
    Peek,
)
from memory_solver.game.resume import resume
from memory_solver.game.rules import Rules
from memory_solver.game.snapshot import NEVER, Snapshot

CLASSIC = Rules()


class GameState(BaseGameState):
    """Give the deal as `board`. Or give only its `deck` or `size`, and a card with every flip.

    >>> state = GameState(["fox", "owl", "fox", "owl"])
    >>> state.push(0), state.legal_flips()
    (None, [1, 2, 3])
    >>> state.push(2), state.scores
    (Attempt(player=0, positions=(0, 2), matched=True), [1, 0])

    Read `rules`, `player`, `scores`, `face_up`, `left`, `attempts` and the properties. Only `push`
    changes them. A set-up that cannot be played raises SetupError.
    """

    def __init__(
        self,
        board: Sequence[Face | None] | None = None,
        rules: Rules = CLASSIC,
        *,
        size: int | None = None,
        deck: Sequence[Face] | None = None,
        start: Snapshot | None = None,
    ) -> None:
        rules = rules.checked()
        if start is not None and board is not None:
            start = with_taken_cells(start, board, rules)
        super().__init__(first_deck(rules, board, size, deck, start), start)
        if start is not None:
            resume(self, start)
        for count in range(2, len(self.face_up) + 1):
            if self.outcome(self.face_up[:count]) is not None:
                cause = "these cards would have ended the attempt"
                raise SetupError("start.also_face_up", f"{cause}; list only those still face up")

    @property
    def winners(self) -> list[int]:
        """Once the game is finished, everyone still playing who has the top score.

        Someone who plays alone wins only by clearing the table.
        """
        lost_alone = self.ended and self.rules.players == 1
        playing = self.playing if self.finished and not lost_alone else []
        top = max((self.scores[player] for player in playing), default=0)
        return [player for player in playing if self.scores[player] == top]

    @property
    def certain_winner(self) -> int | None:
        """Whoever stays ahead of the others even if one of them makes every match that is left."""
        leader, *others = sorted(self.playing, key=self.scores.__getitem__, reverse=True)
        is_safe = all(self.scores[each] + self.pairs_left < self.scores[leader] for each in others)
        return leader if is_safe and self.rules.players > 1 else None

    def legal_flips(self) -> list[int]:
        """The positions that the player who is on may turn."""
        if self.finished:
            return []
        face_down = sorted(self.deck.on_table.difference(self.face_up))
        if self.face_up and self.rules.sides is not None:
            return [at for at in face_down if self.may_follow(self.face_up[0], at)]
        return face_down

    def may_follow(self, first: int, second: int) -> bool:
        """Whether the sides allow these two cards in one attempt."""
        sides = self.rules.sides
        return sides is None or sides[first] != sides[second]

    def push(self, action: Action) -> Attempt | None:
        """Makes a flip, or applies an event. Returns the attempt if this flip ends one.

        Raises IllegalAction if the rules forbid it, and then changes nothing.
        """
        if type(action) is int:
            return self.flip(action)
        match action:
            case Flip(position, face, player, at_ms):
                at_ms = None if at_ms is None else number(at_ms, "at_ms")
                return self.flip(whole(position, "position"), face, player, at_ms)
            case Skip(player):
                self._check_player(player)
                self._turn_back()
                self._end_turn()
            case Leave(player):
                self._leave(player)
            case Show(position, face, player):
                self._show(position, face, player)
            case Shuffle(board):
                self._shuffle(board)
            case End():
                self._check_player(None)
                self._turn_back()
                self.ended = True
            case _:
                return self.flip(whole(action, "position"))
        return None

    def copy(self) -> "GameState":
        """A state that can go its own way, to try a flip out."""
        twin = copy(self)
        twin.deck, twin.scores, twin.seen = self.deck.copy(), self.scores.copy(), self.seen.copy()
        twin.attempts, twin.observations = self.attempts.copy(), self.observations.copy()
        twin.peeks = {at: turns.copy() for at, turns in self.peeks.items()}
        twin.previews = self.previews.copy()
        return twin

    def after(self, actions: Iterable[Action]) -> "GameState":
        """A copy in which these have been pushed."""
        twin = self.copy()
        for action in actions:
            twin.push(action)
        return twin

    def naming(self, position: int) -> "GameState":
        """With `together`: a state to choose the next card in, after one whose face is unknown."""
        twin = copy(self)
        twin.face_up, twin.flips_made = (*self.face_up, position), self.flips_made + 1
        return twin

    def take_back_named(self) -> None:
        """Cards that are named at once stand or fall together."""
        if self.named:
            self.flips_made = max(self.flips_made - len(self.named), 0)
            self.face_up, self.face_up_seen_before = (), False

    def flip(
        self,
        position: int,
        face: Face | None = None,
        player: int | None = None,
        at_ms: float | None = None,
    ) -> Attempt | None:
        """As `push`, but it trusts the types of its arguments."""
        rules, deck, earlier = self.rules, self.deck, self.face_up
        if player is not None or self.ended or not deck.groups_left:
            self._check_player(player)
        if position not in deck.on_table:
            raise self._no_card_at(position)
        if position in earlier:
            raise IllegalAction(
                ViolationCode.SAME_CARD, "the card at ", position, " is already face up"
            )
        if earlier and rules.sides is not None and not self.may_follow(earlier[0], position):
            words = "the card at ", position, " is on the same side as the one at ", earlier[0]
            raise IllegalAction(ViolationCode.SAME_SIDE, *words)
        card = known = deck.cards.get(position)
        if card is None or face is not None:
            card = self._checked_card(position, face)
        if at_ms is not None:
            self._check_timing(at_ms)

        if card is not known:
            deck.learn(position, card)
        self.flips_made += 1
        face_up = (*earlier, position)
        seen_before = position in self.seen and (self.face_up_seen_before or not earlier)
        matched = self.outcome(face_up) if earlier else None
        if matched is None:
            self.face_up, self.face_up_seen_before = face_up, seen_before
            if not rules.together:
                self.last_miss_at_ms = None
                age = self._reveal(position, MIDDLE_FLIP if earlier else FIRST_FLIP, self.turn)
                self.face_up_ages += (age,)
            return None

        # A named tuple's own constructor would take a tenth of a replay's time.
        attempt = tuple.__new__(Attempt, (self.player, face_up, matched))
        self.attempts.append(attempt)
        if rules.together:
            for index, named in enumerate(earlier):
                self._reveal(named, MIDDLE_FLIP if index else FIRST_FLIP, self.turn)
        self._reveal(position, attempt, self.turn)
        self.last_miss_seen_before = seen_before and not matched
        self._end_attempt(face_up)
        if matched:
            deck.take(face_up)
            self.scores[self.player] += 1
        self.last_miss_at_ms = None if matched else at_ms
        if not (matched and rules.extra_turn):
            self._end_turn()
        return attempt

    def learn(self, flip: Flip) -> None:
        """Notes the face of a legal flip that is still to come. No player sees it."""
        if flip.card is not None:
            self.deck.learn(int(flip.position), self.deck.reader.read(flip.card))

    def can_still_match(self, face_up: tuple[int, ...]) -> bool:
        """Whether these cards of an attempt are all alike, and no duds."""
        cards = self.deck.cards
        return not cards[face_up[0]].dud and len({cards[at].key for at in face_up}) == 1

    def outcome(self, face_up: tuple[int, ...]) -> bool | None:
        """For two cards or more: True is a match, False a miss, and None that it goes on."""
        cards, rules = self.deck.cards, self.rules
        # Most attempts miss, and their last card shows it.
        alike = cards[face_up[-1]].key == cards[face_up[0]].key and self.can_still_match(face_up)
        if len(face_up) == rules.group_size:
            return alike
        return None if alike or rules.turns_all else False

    def _reveal(self, position: int, occasion: Occasion | Attempt, turn: int) -> int:
        """Shows everyone the card. Returns how many turns ago the mover had seen it, or NEVER."""
        before = self.seen.pop(position, self.previewed_in)
        self.seen[position] = turn
        if self.peeks:
            before = self.peeks.pop(position, {}).get(self.player, before)
        self.observations.append((position, self.deck.cards[position].key, occasion, turn))
        return NEVER if before is None else turn - before

    def _turn_back(self) -> None:
        """Breaks off the attempt. Its cards count as seen, even if they were only named."""
        for position in self.named:
            self._reveal(position, SHOWN, self.turn)
            self.last_miss_at_ms = None
        self._end_attempt(self.face_up)

    def _end_attempt(self, turned: tuple[int, ...]) -> None:
        self.face_up, self.face_up_seen_before, self.face_up_ages = (), False, ()
        if self.hinted:
            self.hinted = list(self.peeks.keys() & self.hinted)
        if self.previews.of_card:
            for position in turned:
                self.previews.of_card.pop(position, None)

    def _end_turn(self, counts: bool = True) -> None:
        self.turn += counts
        while True:
            self.player += 1
            if self.player == self.rules.players:
                self.round, self.player = self.round + 1, 0
            if self.player not in self.left:
                return

    def _leave(self, player: int | None) -> None:
        self._check_player(None)
        playing = self.playing
        if player is None or player not in playing or len(playing) == 1:
            cause = f"player {player} is the last one, and cannot leave"
            if player not in playing:
                cause = f"name the player who leaves: one of {', '.join(map(str, playing))}"
            raise IllegalAction(ViolationCode.WRONG_PLAYER, cause)
        self.left = tuple(sorted((*self.left, int(player))))
        if player == self.player:
            self._turn_back()
            # Someone who leaves before any card has come into view has not taken their turn.
            self._end_turn(counts=self.turn in self.seen.values())

    def _show(self, position: int | None, face: Face | None, player: int | None) -> None:
        self._check_player(None)
        if player is not None and player not in (playing := self.playing):
            cause = f"name the player who sees it: one of {', '.join(map(str, playing))}"
            raise IllegalAction(ViolationCode.WRONG_PLAYER, cause)
        viewer = None if player is None or self.rules.players == 1 else int(player)
        turn, cards = self.turn_of_a_show, self._cards_to_show(position, face)
        if viewer is not None:
            cards = [at for at in cards if at not in self.peeks_left_out]
        self.note_show([at for at in cards if at not in self.in_view], viewer)
        # The face-up cards are still in view, so they stay the latest that were seen.
        for at in (*cards, *self.in_view):
            if viewer is None:
                self._reveal(at, SHOWN, turn)
            else:
                if at not in self.in_view:
                    self.note_peek(at, viewer, turn)
                self.observations.append((at, self.deck.cards[at].key, Peek(viewer), turn))

    def _cards_to_show(self, position: int | None, face: Face | None) -> list[int]:
        if position is None:
            if face is not None or isinstance(self.deck, HiddenDeck):
                cure = "give a position and its card, or leave both out in a game with a board"
                raise SetupError("position", f"to show every card, the deal must be known; {cure}")
            return sorted(self.deck.on_table)
        if (position := whole(position, "position")) not in self.deck.on_table:
            raise self._no_card_at(position)
        self.deck.learn(position, self._checked_card(position, face))
        return [position]

    def _shuffle(self, board: Sequence[Face | None] | None) -> None:
        self._check_player(None)
        self.deck = deck = shuffled(self.deck, board)
        # The taken cards stay in a snapshot, since the new board need not name them.
        taken = sorted(deck.taken & deck.cards.keys())
        self.seen, self.peeks = {at: self.seen.get(at, self.turn) for at in taken}, {}
        self.previews, self.hinted = Previews(), []
        self._end_attempt(())
        self.last_miss_seen_before, self.history_known, self.previewed_in = False, True, None
        self.observations.append((len(self.observations), "", SHUFFLED, self.turn))

    def _check_player(self, player: int | None) -> None:
        if self.finished:
            taken = f"the last {self.rules.group_name} has been taken"
            cause = "the game has been ended" if self.ended else taken
            raise IllegalAction(ViolationCode.GAME_OVER, cause)
        if player is not None and player != self.player:
            message = f"player {self.player} is on, not player {player}"
            raise IllegalAction(ViolationCode.WRONG_PLAYER, message)

    def _no_card_at(self, position: int) -> IllegalAction:
        cells = self.deck.cells
        if not 0 <= position < cells:
            hint = " (counted from 1? the first card is 0)" if position == cells else ""
            message = f"positions are 0 to {cells - 1}, not {position}{hint}"
            return IllegalAction(ViolationCode.OUT_OF_RANGE, message)
        if position in self.deck.taken:
            return IllegalAction(
                ViolationCode.ALREADY_TAKEN, "the card at ", position, " has been taken"
            )
        return IllegalAction(ViolationCode.BLANK_POSITION, position, " is an empty cell")

    def _checked_card(self, position: int, face: Face | None) -> Card:
        known = self.deck.cards.get(position)
        card = known if face is None else self.deck.reader.read(face)
        if card is None:
            cure = "with size or deck, each flip is an object with position and card"
            raise SetupError("card", f"the face is missing; {cure}")
        if card is known:
            return card
        if known is not None and not card.could_be(known):
            # The card that does lie there may not have been turned, so it is not named.
            message = f" does not hold {quoted(str(face))}"
            if card.key.casefold() == known.key.casefold() and card.key != known.key:
                message += "; letter case counts"
            raise IllegalAction(ViolationCode.CARD_CHANGED, position, message)
        if cause := self.deck.why_impossible(position, card):
            raise IllegalAction(ViolationCode.IMPOSSIBLE_CARD, cause)
        return card

    def _check_timing(self, at_ms: float) -> None:
        least = self.rules.reveal_ms
        if least is None or self.last_miss_at_ms is None:
            return
        # Rounded, since 8192.3 - 3192.3 is not 5000 in floats.
        shown = round(at_ms - self.last_miss_at_ms, 3)
        if shown < least:
            # Nobody flips again within 60 ms, and ten digits are the seconds since 1970.
            in_seconds = 1e9 <= at_ms < 1e10 or (0 < shown <= 60 and at_ms < 1e9)
            cure = "if your game shows a miss for less time, lower reveal_ms"
            if in_seconds:
                cure = "the clock looks like seconds, but at_ms and reveal_ms are milliseconds"
            message = f"the miss was in view for {shown:.10g} ms, not {least} ms; {cure}"
            raise IllegalAction(ViolationCode.REVEAL_TOO_SHORT, message)

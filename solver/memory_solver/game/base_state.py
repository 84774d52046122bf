"""Where a game stands, and who has seen what. `state.py` has the rules that move it on."""

from memory_solver.game.cards import Card
from memory_solver.game.deck.base import Deck
from memory_solver.game.events import Attempt
from memory_solver.game.looks import MOST_HINTS, Look, Previews, Showing, one_look
from memory_solver.game.observations import Observation
from memory_solver.game.snapshot import NEVER, Peeked, Preview, Seen, Snapshot


class BaseGameState:
    def __init__(self, deck: Deck, start: Snapshot | None) -> None:
        self.rules, self.deck = deck.rules, deck
        self.start = start
        self.ended = False
        """By the app, with cards left."""
        self.player = self.flips_made = self.round = 0
        self.turn = 0
        """It rises by one as each turn starts, so a card's age is the same for every seat."""
        self.scores = [0] * self.rules.players
        self.left: tuple[int, ...] = ()
        """The players who have left."""
        self.face_up: tuple[int, ...] = ()
        self.seen: dict[int, int] = {}
        """The turn in which each position was last in everyone's view, oldest first."""
        self.peeks: dict[int, dict[int, int]] = {}
        """By position and player, the turn of a private look at it since then."""
        self.previews = Previews()
        self.hinted: list[int] = []
        """Among these are the cards that were shown in this attempt, and surely taken in. A peek
        counts for the whole turn, since a snapshot does not say in which attempt it was."""
        self.anyone_peeked = False
        self.peeks_left_out: frozenset[int] = frozenset()
        """The positions at which a peek shows nothing, so that an analysis cannot give it away."""
        self.attempts: list[Attempt] = []
        self.observations: list[Observation] = []
        """All that a player can have watched."""
        self.face_up_seen_before = False
        self.last_miss_seen_before: bool | None = False
        """None if the game's `start` does not say."""
        self.face_up_ages: tuple[int, ...] = ()
        """For each card in view, how many turns before its flip the mover had seen it, or NEVER."""
        self.last_miss_at_ms: float | None = None
        self.history_known = True
        """False if cards may have been seen that `seen` and `peeks` do not list."""
        self.previewed_in: int | None = None
        """The turn of a preview whose faces were not given."""

    @property
    def pairs_left(self) -> int:
        """The matches that are still to be made, whatever the size of a group."""
        return self.deck.groups_left

    @property
    def finished(self) -> bool:
        return self.ended or not self.deck.groups_left

    @property
    def named(self) -> tuple[int, ...]:
        """The cards of the attempt in progress that no player has been shown yet."""
        return self.face_up if self.rules.together else ()

    @property
    def in_view(self) -> tuple[int, ...]:
        """The other cards of the attempt in progress."""
        return () if self.rules.together else self.face_up

    @property
    def playing(self) -> list[int]:
        return [player for player in range(self.rules.players) if player not in self.left]

    @property
    def is_abandoned(self) -> bool:
        """Whether all the players but one have left."""
        return 0 < len(self.left) == self.rules.players - 1

    @property
    def turn_of_a_show(self) -> int:
        """A preview comes before the first turn starts, so even the starter forgets some of it."""
        return self.turn - (not (self.flips_made or self.face_up or self.deck.taken))

    @property
    def unlisted(self) -> int:
        """How many lying cards are in neither `seen` nor `peeks`."""
        return len(self.deck.on_table.difference(self.seen, self.peeks))

    def last_seen(self, position: int, player: int | None) -> int | None:
        """The turn in which this player (or everyone) last saw the card, if they have."""
        if player is not None and player in self.peeks.get(position, ()):
            return self.peeks[position][player]
        return self.seen.get(position)

    def history(self, position: int) -> tuple[Showing, ...]:
        """The occasions from which anyone may still remember this card."""
        if position in self.previews.of_card:
            return self.previews.of_card[position]
        dates = [(None, self.seen.get(position)), *self.peeks.get(position, {}).items()]
        known = tuple(Showing(turn, who) for who, turn in dates if turn is not None)
        if self.previewed_in is None or position in self.seen:
            return known
        return Showing(self.previewed_in, None, 0), *known

    def looks_at(self, position: int | None, player: int) -> tuple[Look, ...]:
        """Those that this player may still remember. None is any card that is not listed."""
        if position in self.previews.of_card and position not in self.in_view:
            return self.previews.looks(self.previews.of_card[position], player, self.turn)
        turn = None if position is None else self.last_seen(position, player)
        return self._look_in(self.previewed_in) if turn is None else one_look(self.turn - turn)

    def looks_before_its_flip(self, position: int) -> tuple[Look, ...]:
        """The mover's, at a card in view. They chose it by what they knew then."""
        if position in self.previews.of_card:
            return self.previews.looks(self.previews.of_card[position], self.player, self.turn)
        age = self.face_up_ages[self.in_view.index(position)]
        return self._look_in(None if age == NEVER else self.turn - age)

    def _look_in(self, turn: int | None) -> tuple[Look, ...]:
        cards = self.deck.cells if turn == self.previewed_in else 1
        return () if turn is None else one_look(self.turn - turn, cards)

    def cards_seen(self, player: int | None) -> list[tuple[int, Card, int]]:
        """Each lying card that this player (or everyone) has seen, and when. The latest is last."""
        cards, on_table, seen = self.deck.cards, self.deck.on_table, self.seen
        if player is not None and self.peeks:
            own = {at: turns[player] for at, turns in self.peeks.items() if player in turns}
            seen = dict(sorted((seen | own).items(), key=lambda each: each[1]))
        return [(at, cards[at], turn) for at, turn in seen.items() if at in on_table]

    def has_secrets(self) -> bool:
        """Whether someone who still plays has seen a card that another never has."""
        playing = set(self.playing)
        insiders = (
            playing & turns.keys() for at, turns in self.peeks.items() if at not in self.seen
        )
        return any(each and each != playing for each in insiders)

    def note_peek(self, position: int, player: int, turn: int) -> None:
        self.peeks.setdefault(position, {})[player] = turn
        self.anyone_peeked = True

    def note_show(self, positions: list[int], player: int | None) -> None:
        """Of face-down cards, before their dates move on.

        Many single shows make a preview too. But a snapshot after the first two keeps only their
        dates, and to count them into the preview would lose what was remembered of them before. So
        in mid-game they stay sure, and the others count as coming first, one miss earlier.
        """
        turn, previews = self.turn_of_a_show, self.previews
        hint, preview = Showing(turn, player), Showing(turn, player, self.flips_made)
        hints = {Showing(turn, each) for each in (None, *self.playing)}
        lying = (at for at in self.hinted if at in self.deck.on_table and at not in self.in_view)
        sure = [at for at in lying if hints.intersection(self.history(at))]
        hinted = [at for at in sure if hint in self.history(at)]
        self.hinted = list({*sure, *positions})
        is_preview = len(positions) > MOST_HINTS or (turn < self.turn and preview in previews.sizes)
        if not is_preview and len({*hinted, *positions}) <= MOST_HINTS:
            for at in previews.of_card.keys() & positions:
                previews.add(at, hint, self.history(at))
            return
        if not is_preview and turn == self.turn:
            preview = preview._replace(turn=turn - 1)
        elif not is_preview:
            for at in hinted:
                previews.add(at, preview, tuple(e for e in self.history(at) if e != hint))
        for at in positions:
            previews.add(at, preview, self.history(at))

    def turn_number(self, turn: int) -> int:
        """As a snapshot writes it: round * players + player, over the seats that still play."""
        if not self.left:
            return turn
        playing = self.playing
        rounds, index = divmod(playing.index(self.player) - (self.turn - turn), len(playing))
        return (self.round + rounds) * self.rules.players + playing[index]

    def snapshot(self) -> Snapshot:
        """The game as plain data, to go on from as `start`. It shows no unturned face."""
        cards, turns = self.deck.cards, self.seen.values()
        return Snapshot(
            player=self.player,
            scores=self.scores.copy(),
            taken=sorted(self.deck.taken),
            face_up=self.face_up[0] if self.face_up else None,
            seen=[Seen(position, cards[position].face) for position in self.seen],
            face_up_seen_before=self.face_up_seen_before,
            last_miss_seen_before=self.last_miss_seen_before is not False,
            last_miss_at_ms=self.last_miss_at_ms,
            flips_made=self.flips_made,
            also_face_up=self.face_up[1:],
            left=self.left,
            round=self.round,
            seen_turns=list(map(self.turn_number, turns) if self.left else turns),
            peeks=tuple(
                Peeked(at, cards[at].face, player, self.turn_number(turn))
                for at, by_player in self.peeks.items()
                for player, turn in by_player.items()
            ),
            never_seen=self.unlisted if self.history_known else 0,
            ended=self.ended,
            named=tuple(Seen(position, cards[position].face) for position in self.named),
            face_up_ages=self.face_up_ages,
            previews=self._previews() if self.previews.of_card else (),
        )

    def _previews(self) -> tuple[Preview, ...]:
        sizes = self.previews.sizes
        return tuple(
            Preview(self.turn_number(at.turn), at.flips_made, sizes.get(at, 1), cards, at.player)
            for at, cards in self.previews.positions()
        )

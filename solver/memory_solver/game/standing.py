"""Where a game stands, and who has seen what. `state.py` has the rules that move it on."""

from typing import Any

from memory_solver.game.cards import Card
from memory_solver.game.deck.base import Deck
from memory_solver.game.events import Attempt
from memory_solver.game.sightings import Sighting
from memory_solver.game.snapshot import NEVER, Peeked, Seen, Snapshot


class Standing:
    def __init__(self, deck: Deck, start: Snapshot | None) -> None:
        self.rules, self.deck = deck.rules, deck
        self.start = start
        self.ended = False
        """By the app, with cards left."""
        self.player = self.flips_made = 0
        self.turn = 0
        """The turn's number. The seat of a player who has left still uses one up each round."""
        self.scores = [0] * self.rules.players
        self.left: tuple[int, ...] = ()
        """The players who have left."""
        self.face_up: tuple[int, ...] = ()
        self.seen: dict[int, int] = {}
        """The turn in which each position was last in everyone's view, oldest first."""
        self.peeks: dict[int, dict[int, int]] = {}
        """By position and player, the turn of a private look at it since then."""
        self.anyone_peeked = False
        self.attempts: list[Attempt] = []
        self.sightings: list[Sighting] = []
        """All that a player can have watched."""
        self.face_up_seen_before = False
        self.last_miss_seen_before: bool | None = False
        """None if the game's `start` does not say."""
        self.face_up_ages: tuple[int, ...] = ()
        """For each card in view, its `age` for the mover when they turned it."""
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
    def says_what_was_seen(self) -> bool:
        return self.history_known or self.previewed_in is not None

    @property
    def is_abandoned(self) -> bool:
        """Whether all the players but one have left."""
        return 0 < len(self.left) == self.rules.players - 1

    @property
    def round(self) -> int:
        return self.turn // self.rules.players

    @property
    def unlisted(self) -> int:
        """How many lying cards are in neither `seen` nor `peeks`."""
        return len(self.deck.on_table.difference(self.seen, self.peeks))

    def last_seen(self, position: int, player: int) -> int | None:
        """The turn in which this player last saw the card, if they have."""
        return self.peeks.get(position, {}).get(player, self.seen.get(position))

    def age(self, position: Any, player: int) -> int:
        """How many turns ago this player last saw the card, or NEVER. None is any unlisted one."""
        seen = self.last_seen(position, player)
        seen = self.previewed_in if seen is None else seen
        return NEVER if seen is None else self.turn - seen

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

    def snapshot(self) -> Snapshot:
        """The game as plain data, to go on from as `start`. It shows no unturned face."""
        cards = self.deck.cards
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
            seen_turns=list(self.seen.values()),
            peeks=tuple(
                Peeked(at, cards[at].face, player, turn)
                for at, turns in self.peeks.items()
                for player, turn in turns.items()
            ),
            never_seen=self.unlisted if self.history_known else 0,
            ended=self.ended,
            named=tuple(Seen(position, cards[position].face) for position in self.named),
            face_up_ages=self.face_up_ages,
        )

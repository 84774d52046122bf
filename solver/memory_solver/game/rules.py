"""The settings that differ from one Memory game to another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memory_solver.errors import InputError, SetupError, choice, number, whole
from memory_solver.game.cards import Face, Match

MAX_PLAYERS = 16
MAX_GROUP_SIZE = 4


@dataclass(frozen=True, kw_only=True)
class CommonRules:
    """The rules that `Rules` and a `Game` document write alike. A new rule is a field here."""

    packs: int = 1
    """How many copies of one playing card may exist."""
    players: int = 2
    extra_turn: bool = True
    """Whether a match keeps the turn."""
    group_size: int = 2
    """How many cards make a match."""
    turn_all: bool | None = None
    """Whether a whole group's worth of cards is turned, even after one that differs. By default
    only with `together`."""
    together: bool = False
    """Whether a player names all the cards of an attempt before seeing any."""
    duds: Sequence[Face] = ()
    """Faces that match nothing. If the deal is not known, list one for each dud card."""
    jokers: bool = False
    """Whether jokers match one another."""


@dataclass(frozen=True, kw_only=True)
class Rules(CommonRules):
    """The defaults are the classic game. A set-up that cannot be played raises SetupError."""

    match: Match = Match.IDENTICAL
    reveal_ms: float | None = None
    """The least time from a miss to the next flip. None checks no timing."""
    sides: Sequence[int | None] | None = None
    """0 or 1 for each position. An attempt's second card must come from the other side."""

    @property
    def group_name(self) -> str:
        """What people call the cards of a match."""
        return "pair" if self.group_size == 2 else "set"

    @property
    def turns_all(self) -> bool:
        return bool(self.turn_all or self.together)

    def seat(self, player: int) -> int:
        """The player whom a caller named, if there is one."""
        if not 0 <= (seat := whole(player, "player")) < self.players:
            cure = f"give 0 to {self.players - 1}, or raise players"
            raise InputError("player", f"there is no player {seat}; {cure}")
        return seat

    def checked(self) -> "Rules":
        """These rules with every field in its proper type."""
        players, packs = whole(self.players, "players"), whole(self.packs, "packs")
        group_size = whole(self.group_size, "group_size")
        if self.reveal_ms is not None:
            number(self.reveal_ms, "reveal_ms", least=0)
        if not 1 <= players <= MAX_PLAYERS:
            raise SetupError("players", f"{players} cannot play; give 1 to {MAX_PLAYERS}")
        if packs < 1:
            raise SetupError("packs", f"{packs} packs hold no cards; give 1 or more")
        if not 2 <= group_size <= MAX_GROUP_SIZE:
            message = f"{group_size} cards cannot make a match; give 2 to {MAX_GROUP_SIZE}"
            raise SetupError("group_size", message)
        if self.sides is not None and group_size != 2:
            raise SetupError(
                "sides", "they are for pairs only; larger groups with sides are not supported"
            )
        if isinstance(self.duds, str):
            raise SetupError("duds", "this is one face; give a list of faces")
        if self.together and not (self.turn_all or self.turn_all is None):
            cause = "cards that are named together are all turned"
            raise SetupError("turn_all", f"{cause}; leave turn_all out, or else together")
        given = (self.match, self.players, self.packs, self.group_size)
        if tuple(map(type, given)) == (Match, int, int, int):
            return self
        match = choice(Match, self.match, "match")
        return replace(self, match=match, players=players, packs=packs, group_size=group_size)

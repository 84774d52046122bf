"""Levels 0 to 10: players who forget as people do, and at the top the oracle."""

from hashlib import blake2b

from memory_solver.errors import InputError, number
from memory_solver.game.state import GameState
from memory_solver.models.model import Opponent
from memory_solver.models.registry import solved
from memory_solver.models.tables import Objective, Tables
from memory_solver.players.memory import Slots
from memory_solver.players.oracle import OraclePlayer, Passing
from memory_solver.players.player import BasePlayer, Decision, default_objective
from memory_solver.players.rule_of_thumb import take_or_explore

NEVER_FORGETS = 9
TOP_LEVEL = 10
LEVEL_BESIDE_M = "level and M both set the strength; give one of them"


def chance_to_keep(level: float) -> float:
    """The chance that a remembered card outlasts the start of one of the player's turns."""
    return min(level, NEVER_FORGETS) / NEVER_FORGETS


def check_level(level: float, capacity: int | None = None) -> None:
    if capacity is not None:
        raise InputError("level", LEVEL_BESIDE_M)
    if not 0 <= number(level, "level") <= TOP_LEVEL:
        raise InputError("level", f"{level} is out of range; give 0 to {TOP_LEVEL}")


def player_at_level(
    level: float, *, seed: int | None = None, tables: Tables = solved
) -> BasePlayer:
    """A player from 0, who forgets every card, to 10, the oracle. Fractions work too."""
    return make_player(level=level, seed=seed, tables=tables)


def make_player(
    capacity: int | None = None,
    objective: Objective | None = None,
    *,
    level: float | None = None,
    passing: Passing = Passing.ONCE,
    opponent: Opponent | None = None,
    seed: int | None = None,
    tables: Tables = solved,
) -> BasePlayer:
    """The player whom the arguments of `advise` describe."""
    if level is not None:
        check_level(level, capacity)
        if level < TOP_LEVEL:
            return ForgetfulPlayer(level, seed)
    kind = TopPlayer if level == TOP_LEVEL else OraclePlayer
    return kind(capacity, objective, passing=passing, opponent=opponent, seed=seed, tables=tables)


class ForgetfulPlayer(BasePlayer):
    """Takes a group that it knows, and otherwise turns cards that it does not remember.

    It keeps nothing between flips. Each sighting of a card has a fixed random number, and the card
    is remembered while the chance of keeping it this long is above that number. So a snapshot
    forgets exactly as the history does, and a forgotten card stays forgotten.
    """

    def __init__(self, level: float, seed: int | None = None) -> None:
        super().__init__(seed)
        self._keep = chance_to_keep(level)

    def decide(self, state: GameState) -> Decision:
        slots = self._remembered(state)
        reason, positions = take_or_explore(state, slots)
        return Decision(reason, sorted(positions), default_objective(state), slots)

    def _remembered(self, state: GameState) -> Slots:
        now, players, slots = state.turn, state.rules.players, Slots()
        for position, card, turn in state.cards_seen():
            own_turns_since = -((turn - now) // players)
            chance = self._keep**own_turns_since
            if chance == 1 or chance > self._luck(state.player, position, turn):
                slots[card.key] = slots.pop(card.key, set()) | {position}
        return slots

    def _luck(self, player: int, position: int, turn: int) -> float:
        sighting = f"{self.seed or 0}/{player}/{position}/{turn}"
        return int.from_bytes(blake2b(sighting.encode(), digest_size=6).digest()) / 2**48


class TopPlayer(OraclePlayer):
    """Plays to win where that is solved, and else for the best that is."""

    def objectives(self, state: GameState) -> list[Objective]:
        others = super().objectives(state)
        return others if self.objective else [Objective.WIN, *others]

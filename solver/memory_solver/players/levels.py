"""Levels 0 to 10: players who forget as people do, and at the top the oracle."""

from functools import lru_cache
from hashlib import blake2b

from memory_solver.budget import Budget
from memory_solver.game.state import GameState
from memory_solver.models.memory import Slots
from memory_solver.models.registry import solved
from memory_solver.models.spec import Tables
from memory_solver.players.forgetting import Forgetting
from memory_solver.players.oracle import TablePlayer
from memory_solver.players.player import (
    BasePlayer,
    Decision,
    default_objective,
    is_from_an_uncounted_save,
)
from memory_solver.players.rule_of_thumb import take_or_explore
from memory_solver.players.style import Style


def player_at_level(
    level: float, *, seed: int | None = None, tables: Tables = solved
) -> BasePlayer:
    """A player from 0, who forgets every card, to 10, the oracle. Fractions work too."""
    return make_player(Style.of(level), seed, tables, Budget())


def make_player(style: Style, seed: int | None, tables: Tables, budget: Budget) -> BasePlayer:
    if style.plays_as_people_do:
        return ForgetfulPlayer(style.forgetting, seed)
    return TablePlayer(style, seed, tables, budget)


class ForgetfulPlayer(BasePlayer):
    """Takes a group that it knows, and otherwise turns cards that it does not remember.

    It keeps nothing between flips. Each look at a card has a fixed random number, and the card is
    remembered while the chance of remembering that look is above the number. So a snapshot
    forgets exactly as the history does, and a forgotten card stays forgotten.
    """

    def __init__(self, forgetting: Forgetting, seed: int | None = None) -> None:
        super().__init__(seed)
        self._chance = forgetting.chance_to_remember

    def decide(self, state: GameState) -> Decision:
        slots = self._remembered(state)
        reason, positions = take_or_explore(state, slots)
        return Decision(reason, sorted(positions), default_objective(state), slots)

    def _remembered(self, state: GameState) -> Slots:
        player, seed, slots = state.player, self.seed or 0, Slots()
        # No card grows older from one such save to the next. With `together`, one that was always
        # remembered would never be named, and its group never be taken.
        if state.rules.together and is_from_an_uncounted_save(state):
            seed = hash((seed, *state.seen))
        for position, card, _ in state.cards_seen(player):
            for look in state.looks_at(position, player):
                chance, turn = self._chance(look), state.turn_number(state.turn - look.age)
                if chance == 1 or chance > _luck(seed, player, position, card.key, turn):
                    known = slots[card.key] = slots.pop(card.key, set())
                    known.add(position)
                    break
        return slots


@lru_cache(maxsize=8192, typed=True)
def _luck(seed: int, player: int, position: int, key: str, turn: int) -> float:
    """The key counts too, or a child would learn which places the bot forgets in every deal."""
    look = f"{seed}/{player}/{position}/{turn}/{key}"
    return int.from_bytes(blake2b(look.encode(errors="replace"), digest_size=6).digest()) / 2**48

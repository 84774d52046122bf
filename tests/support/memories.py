"""People who know nothing of turns: they forget flip by flip, and see a preview card by card."""

from typing import NamedTuple

import numpy as np

from memory_solver import Game, GameState, Rules, Show, par, player_at_level, rate, validate
from tests.support.habits import Person, game_of


class HoldsAFewCards(Person):
    """Their `level` is how many. A new card pushes the oldest out."""

    def start_turn(self):
        pass

    def see(self, position):
        held = [at for at in self.turned if at != position and at not in self.taken]
        self.turned = held if position in self.taken else [*held, position][-self.level :]
        self.memory = set(self.turned)


class LosesCardsAtEveryFlip(Person):
    """Their `level` is the chance of losing each."""

    def start_turn(self):
        pass

    def see(self, position):
        self.memory = {at for at in sorted(self.memory) if self.rng.random() >= self.level}
        super().see(position)


class ForgetsByAPowerLaw(Person):
    """Their `level` is the flips in which they lose half. Some cards last very long."""

    def __init__(self, level, rng):
        super().__init__(level, rng)
        self.until = {}

    def start_turn(self):
        pass

    def see(self, position):
        now = len(self.turned)
        self.until[position] = now + self.level * (self.rng.paretovariate(2) - 1) / (2**0.5 - 1)
        self.turned.append(position)
        self.memory = {at for at, until in self.until.items() if until >= now}


class OurBot(Person):
    """The library's player of that level."""

    state = None

    def start_turn(self):
        pass

    def push(self, action):
        table = self.table
        rules = Rules(players=table.players, group_size=table.group_size)
        self.state = self.state or GameState(table.keys, rules)
        return action is None or self.state.push(action)

    def see(self, position):
        self.push(position)

    def see_preview(self, positions):
        self.push(Show())

    def choose(self, table):
        self.push(None)
        self.seed = getattr(self, "seed", self.rng.random())
        return player_at_level(self.level, seed=self.seed).choose(self.state)


KINDS = {
    "holds 3 cards": (HoldsAFewCards, 3),
    "holds 5 cards": (HoldsAFewCards, 5),
    "loses 12% at every flip": (LosesCardsAtEveryFlip, 0.12),
    "loses half in 8 flips": (ForgetsByAPowerLaw, 8),
}
BOARDS = {
    "12 pairs": {"board": list(range(12)) * 2},
    "6 triples": {"board": list(range(6)) * 3, "group_size": 3},
}


class CarriedOver(NamedTuple):
    level: float
    """From games alone, with no preview."""
    cut_after_a_preview: float
    scores: list[float]
    """Against one bot of that level, the same after a preview, and against three."""
    read_off: list[float]
    """By how much they read higher after a preview, against one bot, and against three."""


def carried_over(kind, board, games):
    deck = BOARDS[board]
    previewed = deck | {"preview": True}

    def played(deck, against=None, others=0):
        how = {"others": others, "bot": OurBot}
        seats = ((seed, seed % (others + 1)) for seed in range(games))
        bodies = (game_of(*KINDS[kind], deck, n, against, seat=seat, **how) for n, seat in seats)
        return [Game(**body) for body in bodies]

    def reading(found):
        return np.mean([rate(found[first : first + 20]).level for first in range(0, games, 20)])

    def score(found):
        ends = ((validate(game).winners, n % game.players) for n, game in enumerate(found))
        return np.mean([(seat in winners) / len(winners) for winners, seat in ends])

    level, after_a_preview = float(reading(played(deck))), played(previewed)
    limit = par(Game(**previewed), level=round(level, 1)).stars[-1].attempts
    one, one_previewed, three = (
        played(*each) for each in ((deck, level, 1), (previewed, level, 1), (deck, level, 3))
    )
    return CarriedOver(
        level,
        np.mean([len(validate(game).attempts) > limit for game in after_a_preview]),
        list(map(score, (one, one_previewed, three))),
        [reading(each) - level for each in (after_a_preview, one, three)],
    )

"""People with memories and habits of their own. They use none of our players."""

import ast
import random
from functools import cache
from typing import NamedTuple

import numpy as np

from memory_solver import Game, Matchup, Player, rate, simulate, validate
from tests.support.people import shuffled
from tests.support.referee import Referee

LEVELS = np.arange(0, 9.1, 0.5).tolist()
FURTHER_GAMES = 40, 200
"""Alone, and against a bot."""


class Person:
    """Plays as a level's bot does. Each subclass has one habit that the bot has not."""

    def __init__(self, level, rng):
        self.level, self.rng = level, rng
        self.memory = set()
        self.turned = []

    def start_turn(self):
        self.memory = {at for at in sorted(self.memory) if self.rng.random() < self.level / 9}

    def see(self, position):
        self.memory.add(position)
        self.turned.append(position)

    def see_preview(self, positions):
        for count, position in enumerate(positions):
            if count and count % 2 == 0:
                self.start_turn()
            self.see(position)

    def choose(self, table):
        self.table, self.legal = table, table.face_down()
        self.known = [at for at in self.legal if at in self.memory and not self.is_dud(at)]
        self.new = [at for at in self.legal if at not in self.memory]
        return self.rng.choice(self.take() or self.otherwise() or self.known)

    def take(self):
        table = self.table
        if table.up:
            return self.partners() * (len(self.partners()) + len(table.up) >= table.group_size)
        return [at for at in self.known if len(self.like(at)) + 1 >= table.group_size]

    def otherwise(self):
        return self.new

    def is_dud(self, position):
        return self.table.keys[position] in self.table.duds

    def like(self, position):
        keys, sides = self.table.keys, self.table.sides
        alike = [at for at in self.known if at != position and keys[at] == keys[position]]
        return [at for at in alike if not sides or sides[at] != sides[position]]

    def partners(self):
        up = self.table.up
        return self.like(up[0]) if len({self.table.keys[at] for at in up}) == 1 else []

    def now_and_then(self, chance, cards):
        return cards if self.rng.random() < chance else []


class TurnsAnyPartner(Person):
    """Turns a remembered partner, whether or not they know the whole group."""

    def otherwise(self):
        return self.partners() or self.explore() or self.new

    def explore(self):
        return self.new


class ScansInOrder(TurnsAnyPartner):
    """Goes on from the last card that they tried, and round again."""

    last = -1

    def explore(self):
        if self.new:
            self.last = next((at for at in self.new if at > self.last), self.new[0])
        return [self.last] if self.new else []


class StartsFromTheCorner(TurnsAnyPartner):
    def explore(self):
        return self.now_and_then(0.6, self.new[:1])


class OpensWithAKnownCard(TurnsAnyPartner):
    def explore(self):
        return [] if self.table.up else self.now_and_then(0.6, self.known)


class PlaysSafe(TurnsAnyPartner):
    def explore(self):
        return self.now_and_then(0.6, self.known) if self.table.up else []


class PrefersUntouchedCards(TurnsAnyPartner):
    """Knows which cards have been turned, even after forgetting their faces."""

    def explore(self):
        return [at for at in self.new if at not in self.turned]


class TriesNeighbours(TurnsAnyPartner):
    def explore(self):
        last = self.turned[-1] if self.turned else 0
        return self.now_and_then(0.7, sorted(self.new, key=lambda at: abs(at - last))[:3])


class ChecksKnownCards(TurnsAnyPartner):
    def explore(self):
        return self.now_and_then(0.25, self.known)


class SavesPairsForLater(TurnsAnyPartner):
    def take(self):
        return super().take() if self.table.up else self.now_and_then(0.25, super().take())


class LooksAtEveryCardFirst(TurnsAnyPartner):
    def take(self):
        return [at for at in self.legal if at not in self.turned][:1] or super().take()


class RetriesTheLastCard(Person):
    def otherwise(self):
        last = [at for at in self.turned[-1:] if at in self.known and not self.table.up]
        return self.now_and_then(0.5, last) or self.new


class BuildsOnTheBestKnownGroup(TurnsAnyPartner):
    def explore(self):
        most = max((len(self.like(at)) for at in self.known), default=0)
        return [at for at in self.known if not self.table.up and len(self.like(at)) == most > 0]


class MisTaps(TurnsAnyPartner):
    def take(self):
        return self.now_and_then(0.08, self.legal) or super().take()


class HasFewSlots(Person):
    """Never forgets with time, but holds only the last few cards: as many as their level."""

    def start_turn(self):
        pass

    def see(self, position):
        super().see(position)
        lying = (at for at in reversed(self.turned) if at not in self.taken)
        self.memory = set()
        for at in lying:
            if len(self.memory | {at}) > self.level:
                break
            self.memory.add(at)


class SlipsToANeighbour(Person):
    """One time in three, turns the card beside the one that they remember."""

    def take(self):
        meant = super().take()
        beside = [at for at in self.legal if meant and abs(at - meant[0]) == 1]
        return self.now_and_then(1 / 3, beside) or meant


class ForgetsAtEveryFlip(Person):
    def start_turn(self):
        pass

    def see(self, position):
        keeps = (self.level / 9) ** (1 / 3)
        self.memory = {at for at in sorted(self.memory) if self.rng.random() < keeps}
        super().see(position)


class TriesTheLastCard(Person):
    """Nine times in ten, tries the first card in their own order that they do not remember."""

    def rank(self, position):
        return -position

    def otherwise(self):
        return self.now_and_then(0.9, sorted(self.new, key=self.rank)[:1]) or self.new


class GoesByColumns(TriesTheLastCard):
    def rank(self, position):
        return position % 4, position


class HasAnOrderOfTheirOwn(TriesTheLastCard):
    def rank(self, position):
        return position * 7 % 23


HABITS = [
    TurnsAnyPartner,
    *TurnsAnyPartner.__subclasses__(),
    *Person.__subclasses__()[1:],
    *TriesTheLastCard.__subclasses__(),
]


def game_of(habit, level, deck, seed, against=None, *, others=1, seat=0, bot=Person):
    """A REST body. `against` is the level of the `others`, who play as `bot` does."""
    board = shuffled(deck, rng := random.Random(seed))
    keys = [card[:-1] for card in board] if deck.get("match") else board
    people = [bot(against, rng) for _ in range(0 if against is None else others)]
    people.insert(seat, habit(level, rng))
    rules = {"group_size": 2, "turn_all": False, "sides": None, "duds": []}
    table = Referee(
        keys, len(people), True, **{name: deck.get(name, rules[name]) for name in rules}
    )
    flips = []
    for person in people:
        person.table, person.taken = table, table.taken
        if deck.get("preview"):
            person.see_preview(rng.sample(range(len(board)), len(board)))
            person.start_turn()
    while not table.finished and len(flips) < 3000:
        flips.append(people[table.on].choose(table))
        table.apply({"position": flips[-1]})
        for person in people:
            person.see(flips[-1])
            if not table.up and not table.attempts[-1][2]:
                person.start_turn()
    bots = [{"player": each, "level": against} for each in range(len(people)) if each != seat]
    return deck | {"board": board, "players": len(people), "flips": flips, "bots": bots}


class Reading(NamedTuple):
    fair: float
    """The level whose bot gets these people's results."""
    off: float
    """The mean rating from eight games each, minus that."""
    error: float
    """The standard error of that difference."""
    held: float
    """The share of their intervals that hold the fair level."""


def reading(habit, level, deck, against, people):
    """The fair level comes from further games than those that are rated, and from `simulate`."""
    rated, seeds = (
        8 * people,
        range(1000 * level, 1000 * level + 8 * people + FURTHER_GAMES[bool(against)]),
    )
    games = [Game(**game_of(habit, level, deck, seed, against)) for seed in seeds]
    ratings = [rate(games[first : first + 8]) for first in range(0, rated, 8)]
    results = [
        end.state.scores[0] - end.state.scores[1] if against else -len(end.attempts)
        for end in map(validate, games)
    ]
    mean, error = np.mean(results), np.std(results) / len(results) ** 0.5
    low, fair, high = np.interp(
        mean + np.array([-error, 0, error]), _results(str(deck), against), LEVELS
    )
    levels = [each.level for each in ratings]
    return Reading(
        fair,
        np.mean(levels) - fair,
        np.hypot((high - low) / 2, np.std(levels, ddof=1) / people**0.5),
        np.mean([each.low <= fair <= each.high for each in ratings]),
    )


@cache
def _results(deck, against):
    """Of each level's bot. Games that were cut off count as they stand, which only level 0 has."""
    others = [] if against is None else [Player(level=against)]
    game = Game(**ast.literal_eval(deck))
    found = [simulate(Matchup.on(game, [Player(level=n), *others]), 4000) for n in LEVELS]
    return [each.margin.mean if against else -each.attempts_made / each.games for each in found]

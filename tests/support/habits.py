"""People who have a level's memory and habits of their own. They use none of our players."""

import random
import statistics

import numpy as np

from memory_solver import Game, par, rate, validate
from tests.support.referee import Referee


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

    def choose(self, table):
        self.table, self.legal = table, table.legal_flips()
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


HABITS = [TurnsAnyPartner, *TurnsAnyPartner.__subclasses__(), RetriesTheLastCard]


def game_of(habit, level, deck, seed, company=(), most_flips=600):
    """A REST body, in which this person has seat 0."""
    rng, cards = random.Random(seed), deck["board"]
    parts = [cards[: len(cards) // 2], cards[len(cards) // 2 :]] if "sides" in deck else [cards]
    board = [card for part in parts for card in rng.sample(part, len(part))]
    keys = [card[:-1] for card in board] if deck.get("match") else board
    people = [habit(level, rng), *(Person(each, rng) for each in company)]
    rules = {"group_size": 2, "turn_all": False, "sides": None, "duds": []}
    table = Referee(
        keys, len(people), True, **{name: deck.get(name, rules[name]) for name in rules}
    )
    flips = []
    while not table.finished and len(flips) < most_flips:
        flips.append(people[table.on].choose(table))
        table.apply({"position": flips[-1]})
        for person in people:
            person.see(flips[-1])
        if not table.up and not table.attempts[-1][2]:
            people[table.on].start_turn()
    return deck | {"board": board, "players": len(people), "flips": flips}


def reading(habit, level, deck, people, company=()):
    """The mean rating from twelve games each, and how far it lies outside the fair range.

    That range reaches from the level of their memory to the level whose bot is as quick as they.
    """
    seeds = range(1000 * level, 1000 * level + 12 * people)
    alone = games = [Game(**game_of(habit, level, deck, seed)) for seed in seeds]
    if company:
        games = [Game(**game_of(habit, level, deck, seed, company)) for seed in seeds]
    ratings = [rate(games[person::people]) for person in range(people)]
    attempts = statistics.mean(len(validate(game).attempts) for game in alone)
    pars = [par(Game(**deck), level=each).mean for each in range(9, -1, -1)]
    low, high = sorted((level, np.interp(attempts, pars, range(9, -1, -1))))
    found = statistics.mean(each.level for each in ratings)
    return found, found - min(max(found, low), high)

"""Which tables exist, which positions each holds, and where.

A table holds every position that its deal can lead to. `positions` has their codes in order, and
`values` has for each a value by the seat that is on and by the lead.
"""

import math
import re
from collections import Counter
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_solver.models.every_rule.transitions import NEW_DUDS, BySide, Key, Ruleset
from memory_solver.models.model import QUICK_CARDS, MakeUp, OpponentStrategy, Setting
from memory_solver.models.tables import Objective, TableSpec

NAME = "every_rule"
MAX_SIZE = 6_000_000
"""The one budget: positions, times the kinds of key and the values that each position has."""
QUICK_SIZE = 60_000
"""A table of this size, like one for QUICK_CARDS, is solved on the spot."""
MAX_PLAYERS = 4
MAX_CARDS = 400
MAX_CARDS_OF_A_KEY = 24
"""Past these two, a table's size is not even worked out."""


class Plan(NamedTuple):
    """All that tells one table from another."""

    rules: Ruleset
    objective: Objective
    make_up: MakeUp
    duds: BySide
    extra_turn: bool
    opponents: int
    """How many play as level 9 does. With none, one plays alone or against a twin."""

    @property
    def cards(self) -> int:
        return sum(cards * keys for cards, keys in self.make_up) + sum(self.duds)

    @property
    def is_between_twins(self) -> bool:
        return not self.opponents and self.objective is not Objective.SOLO

    @property
    def largest_lead(self) -> int:
        """A lead of one more than all the groups has won for certain."""
        groups = (self.cards - sum(self.duds)) // self.rules.group_size
        return groups + 1 if self.objective is Objective.WIN else 0

    @property
    def shape(self) -> tuple[int, int, int]:
        return count_positions(self), self.opponents + 1, 2 * self.largest_lead + 1

    @property
    def size(self) -> float:
        if self.cards > MAX_CARDS or self.make_up[-1][0] > MAX_CARDS_OF_A_KEY:
            return math.inf
        positions, seats, leads = self.shape
        kinds = sum(len(_kinds(self.rules, cards)) for cards in _key_sizes(self))
        return positions * (kinds + seats * leads)

    @property
    def spec(self) -> TableSpec:
        rules, keys = self.rules, _keys(self.make_up)
        words = [
            "+".join(f"{keys}x{cards}" for cards, keys in self.make_up),
            f"by{rules.group_size}-duds{self.duds[0]}+{self.duds[1]}-against{self.opponents}",
            *["turn_all"] * rules.turn_all,
            *["sides"] * rules.sides,
            *["one_attempt"] * (not self.extra_turn),
        ]
        return TableSpec(NAME, self.objective, keys, keys, variant="-".join(words))


@lru_cache(maxsize=256)
def plan_of(spec: TableSpec) -> Plan:
    make_up, *words = spec.variant.split("-")
    group_size, *duds, opponents = map(int, re.findall(r"\d+", " ".join(words)))
    return Plan(
        Ruleset(group_size, "turn_all" in words, "sides" in words),
        spec.objective,
        tuple((int(cards), int(keys)) for keys, cards in re.findall(r"(\d+)x(\d+)", make_up)),
        (duds[0], duds[1]),
        "one_attempt" not in words,
        opponents,
    )


def plan_for(setting: Setting) -> Plan | None:
    """The table for the whole deal if that is within the budget, or else one for what is left."""
    if not _is_covered(setting):
        return None
    group_size = setting.group_size
    plan = Plan(
        Ruleset(group_size, setting.turn_all and group_size > 2, "sides" in setting.rules),
        setting.objective,
        setting.dealt,
        setting.duds,
        setting.extra_turn or setting.players == 1,
        setting.players - 1 if setting.opponent else 0,
    )
    smaller = [setting.make_up]
    if plan.cards > QUICK_CARDS:
        # As many keys like the largest as will fit, so that a game needs few tables as it shrinks.
        counts = range(min(_keys(setting.dealt), MAX_CARDS // 2), _keys(setting.make_up) - 1, -1)
        smaller = [((setting.largest_key, keys),) for keys in counts]
    plans = (plan._replace(make_up=make_up) for make_up in (setting.dealt, *smaller))
    return next((each for each in plans if _size(each) <= MAX_SIZE), None)


@lru_cache(maxsize=4096)
def _size(plan: Plan) -> float:
    return plan.size


def _keys(make_up: MakeUp) -> int:
    return sum(keys for _, keys in make_up)


def _is_covered(setting: Setting) -> bool:
    objective, players, opponent = setting.objective, setting.players, setting.opponent
    if opponent is None:
        players_fit = players == (1 if objective is Objective.SOLO else 2)
        return players_fit and _holds_all(setting.capacity, setting.make_up, setting.dud_keys)
    most_players = {Objective.MARGIN: MAX_PLAYERS, Objective.WIN: 2, Objective.SOLO: 0}[objective]
    return (
        2 <= players <= most_players
        and opponent.strategy is OpponentStrategy.TWO_NEW
        # By the deal: unequal memories may have forgotten different cards on the way.
        and _holds_all(setting.capacity, setting.dealt, setting.dud_keys)
        and _holds_all(opponent.capacity, setting.dealt, setting.dud_keys)
    )


def _holds_all(capacity: int | None, make_up: MakeUp, dud_keys: int) -> bool:
    return capacity is None or capacity >= _keys(make_up) + dud_keys


@cache
def _kinds(rules: Ruleset, cards: int) -> list[Key]:
    """Every kind of key with this many cards left."""
    each = (cards // 2, cards // 2) if rules.sides else (cards, 0)
    known = product(range(each[0] + 1), range(each[1] + 1))
    return [Key((a, b), (each[0] - a, each[1] - b)) for a, b in known]


def _key_sizes(plan: Plan) -> dict[int, int]:
    """For each number of cards, largest first: how many keys can have at least that many."""
    sizes = range(plan.make_up[-1][0], 0, -plan.rules.group_size)
    return {size: sum(keys for cards, keys in plan.make_up if cards >= size) for size in sizes}


def count_positions(plan: Plan) -> int:
    ways = Counter({0: 1})  # By the number of keys so far.
    for cards, room in _key_sizes(plan).items():
        kinds, before, ways = len(_kinds(plan.rules, cards)), ways, Counter[int]()
        for used, count in before.items():
            for more in range(room - used + 1):
                ways[used + more] += count * math.comb(more + kinds - 1, more)
    return ways.total() * (plan.duds[0] + 1) * (plan.duds[1] + 1)


def every_position(plan: Plan) -> tuple[list[Key], NDArray[np.int16]]:
    """The kinds of key, and by [kind, position] how many there are."""
    limits = [(key, room) for n, room in _key_sizes(plan).items() for key in _kinds(plan.rules, n)]
    limits += [(dud, most) for dud, most in zip(NEW_DUDS, plan.duds, strict=True) if most]
    counts, used = np.zeros((0, 1), np.int16), np.zeros(1, np.int64)
    for key, room in limits:
        options = np.full_like(used, room + 1) if key.dud else room - used + 1
        source = np.repeat(np.arange(used.size), options)
        more = np.arange(source.size) - (np.cumsum(options) - options)[source]
        counts, used = np.vstack([counts[:, source], more.astype(np.int16)]), used[source] + more
    return [key for key, _ in limits], counts


@cache
def code_of(key: Key | None) -> int:
    """A position's code is the sum of its keys' codes, modulo 2^64. So a flip adds a constant."""
    return 0 if key is None else int.from_bytes(blake2b(repr(key).encode(), digest_size=8).digest())


def as_int64(code: int) -> int:
    return (code + 2**63) % 2**64 - 2**63

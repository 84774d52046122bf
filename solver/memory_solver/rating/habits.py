"""The ways of choosing cards that a rating allows for.

A rating follows each game for every habit at every level. Each such pair is one column.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_solver.players.forgetting import NEVER_FORGETS

Columns = NDArray[np.floating]
CHANCE = np.float32
"""Precise enough, and quicker than float64."""


class Habit(NamedTuple):
    """The chances with which someone makes each kind of choice. The defaults are a level's bot."""

    takes_a_group: Any = 1.0
    """Starts an attempt on a remembered group."""
    builds_on_a_part: Any = 0.0
    """Starts on two or more remembered cards that are not yet a whole group."""
    turns_any_partner: Any = 0.0
    """Turns a remembered partner, although the rest of its group is not known."""
    known_first: Any = 0.0
    known_later: Any = 0.0
    """These two: turns a remembered card where a new one would do."""
    in_order: Any = 0.0
    """Goes along the board to the first card that is not remembered."""
    surveys: Any = 0.0
    """Turns a card that was never seen, whatever is remembered."""
    slips: Any = 0.005
    """Turns any card at all."""
    returns_to_forgotten: Any = 1.0
    """Not a chance: how likely a forgotten card is to be tried, against one never seen."""


_PERSON = Habit(takes_a_group=0.95, turns_any_partner=0.9, known_first=0.03, known_later=0.03)
HABITS = (
    Habit(),
    Habit(known_first=0.5),
    Habit(known_later=0.5),
    _PERSON,
    _PERSON._replace(known_first=0.5, known_later=0.2, takes_a_group=0.6),
    _PERSON._replace(known_later=0.5),
    _PERSON._replace(builds_on_a_part=0.9),
    _PERSON._replace(returns_to_forgotten=0.15),
    _PERSON._replace(returns_to_forgotten=4),
    _PERSON._replace(surveys=0.9),
    _PERSON._replace(in_order=0.7, turns_any_partner=0.6),
)

# Closer together at both ends, where the evidence changes fastest.
LEVELS = NEVER_FORGETS * np.sin(np.linspace(0, np.pi / 2, 12)) ** 2

LEVEL = np.tile(LEVELS, len(HABITS)).astype(CHANCE)
HABIT = Habit(*np.repeat(HABITS, LEVELS.size, axis=0).T.astype(CHANCE, order="C"))
"""These two are by column."""
IN_ORDER = slice(np.flatnonzero(HABIT.in_order)[0], None)
"""The columns that have that habit, which is costly to follow."""

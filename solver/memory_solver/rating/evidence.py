"""What one game shows of one player."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from memory_solver.game.events import Attempt
from memory_solver.rating.habits import LEVEL, Columns
from memory_solver.rating.luck import BlindFlip


@dataclass
class Evidence:
    history_known: bool
    empty_cells: frozenset[int]
    sides: bool
    group_size: int

    deal: dict[int, str] = field(default_factory=dict)
    """The key at each position, before any shuffle and as far as it is known. Without duds."""
    whole_deal: bool = False
    flips: list[int] = field(default_factory=list)
    """The positions that anyone turned."""
    attempts: list[Attempt] = field(default_factory=list)
    attempts_skipped: int = 0
    finished: bool = False
    pairs_left: int = 0

    chances: int = 0
    recalled: int = 0
    all_flips: Columns = field(default_factory=lambda: np.zeros(LEVEL.size))
    tests: list[Columns] = field(default_factory=list)
    """These two are log-likelihoods: of every flip, and of each hit or miss on a card once seen."""

    blind_flips: Counter[BlindFlip] = field(default_factory=Counter)
    first_sights: set[int] = field(default_factory=set)
    """The positions that this player saw for the first time in this game."""
    stayed: int = 0
    stayed_by_chance: float = 0.0
    """The known cards that a shuffle left in place, and how many a fair one would leave."""

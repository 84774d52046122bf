"""What is counted of one player in one game, and the evidence of their luck."""

from collections import Counter
from dataclasses import dataclass, field

from memory_solver.game.events import Attempt
from memory_solver.rating.luck import BlindFlip


@dataclass
class Evidence:
    began_at: int
    """How many flips came before its `start`."""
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

    blind_flips: Counter[BlindFlip] = field(default_factory=Counter)
    guesses_left_out: int = 0
    first_sights: set[tuple[int | None, int]] = field(default_factory=set)
    """The positions that this player first saw in this game, each with the flips that had been made
    at its last shuffle."""
    stayed: int = 0
    stayed_by_chance: float = 0.0
    """The known cards that a shuffle left in place, and how many a fair one would leave."""

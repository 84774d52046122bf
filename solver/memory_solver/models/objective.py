"""What is played for, and how values are compared."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, TypeVar

import numpy as np

TIE = 1e-12
"""Values this close are equally good."""

T = TypeVar("T")


def best_of(options: Sequence[T], *criteria: Callable[[T], float]) -> list[T]:
    """Those that tie for best by the first criterion, narrowed by the next ones, in order."""
    tied = list(options)
    for worth in criteria:
        if len(tied) > 1:
            top = max(map(worth, tied))
            tied = [option for option in tied if worth(option) >= top - TIE]
    return tied


class Objective(StrEnum):
    MARGIN = "margin"
    WIN = "win"
    SOLO = "solo"


def stalemate_value(objective: Objective, lead: Any) -> Any:
    """The mover's result if the game stops here, for one lead or an array of them."""
    return np.sign(lead) if objective is Objective.WIN else 0


def lead_column(largest_lead: int, lead: Any) -> Any:
    """Where a table has the values for one lead, or for an array of them. 0 is in the middle."""
    if isinstance(lead, int):
        return max(-largest_lead, min(lead, largest_lead)) + largest_lead
    return np.clip(lead, -largest_lead, largest_lead) + largest_lead

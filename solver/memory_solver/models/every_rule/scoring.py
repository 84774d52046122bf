"""What the end of an attempt is worth, given the values of the position that it leads to."""

from functools import cache
from typing import Any

import numpy as np

from memory_solver.models.every_rule.game import EveryRuleGame
from memory_solver.models.every_rule.transitions import Ending
from memory_solver.models.objective import Objective

Values = Any
"""By [position, seat, lead]. Alone they are minus the attempts left, so that more is better."""

PLAYER = 0
"""The seat that is solved for. Level 9 opponents have the seats after it."""


@cache
def result_if_stopped(largest_lead: int) -> Values:
    """By lead. Unless the objective is to win, there is only the lead 0."""
    return np.sign(np.arange(-largest_lead, largest_lead + 1)).astype(np.float64)


def after_attempt(spec: EveryRuleGame, ending: Ending, seats: range, then: Values) -> Values:
    """For an attempt by each of these seats. Between equals, values are the mover's own."""
    if spec.objective is Objective.SOLO:
        return then - 1
    keeps_turn = ending is Ending.MATCH and spec.board.extra_turn
    if spec.opponents:
        values = then[:, [(seat + (not keeps_turn)) % (spec.opponents + 1) for seat in seats]]
    else:
        values = then if keeps_turn else -then[..., ::-1]
        if ending is Ending.PASS:
            # The opponent may pass back, which ends the game.
            return np.minimum(values, result_if_stopped(values.shape[-1] // 2))
    if ending is not Ending.MATCH:
        return values
    if spec.objective is Objective.MARGIN:
        return values + (1 if PLAYER in seats else -1 / spec.opponents)
    if PLAYER in seats:
        return np.concatenate([values[..., 1:], values[..., -1:]], axis=-1)
    return np.concatenate([values[..., :1], values[..., :-1]], axis=-1)

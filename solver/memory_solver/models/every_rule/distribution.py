"""The chance of each number of attempts, for a player alone who plays best."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from memory_solver.models.every_rule.scoring import PLAYER
from memory_solver.models.every_rule.solver import Mover, Sweep
from memory_solver.models.every_rule.transitions import (
    START,
    Attempt,
    Card,
    Draw,
    Ending,
    every_flip,
    is_sure_to_match,
)
from memory_solver.models.objective import TIE
from memory_solver.models.spec import Progress

if TYPE_CHECKING:
    from memory_solver.models.every_rule.model import EveryRuleSpec

_ALONE = Mover(range(PLAYER, PLAYER + 1))

Chances = NDArray[np.float64]
"""By [position, attempts made]."""


def chances_by_attempts(spec: "EveryRuleSpec", progress: Progress) -> NDArray[np.float64]:
    """Solves the table, and then follows the chances down from the fresh board."""
    sweep = Sweep(spec)
    sweep.run(progress)
    # No attempt is wasted, so there are at most as many as layers.
    top = int(sweep.layer_of.max())
    finished = np.zeros(top + 2)
    reached: defaultdict[int, dict[Attempt, Chances]] = defaultdict(dict)

    def chances_at(layer: int, attempt: Attempt) -> Chances:
        if attempt not in reached[layer]:
            reached[layer][attempt] = np.zeros((sweep.part(layer, attempt.key).rows.size, top + 2))
        return reached[layer][attempt]

    chances_at(top, START)[0, 0] = 1
    for layer in range(top, 0, -1):
        while reached[layer]:
            attempt = min(reached[layer], key=lambda each: each.face_up)
            here, codes = reached[layer].pop(attempt), sweep.part(layer, attempt.key).codes
            draw = _best_draw(sweep, layer, attempt, here.any(axis=1))
            cards = np.sum([count for _, count in draw], axis=0)
            for card, count in draw:
                if not (where := np.flatnonzero(count)).size:
                    continue
                chances = here[where] * (count[where] / cards[where])[:, None]
                then, after = sweep.turn(attempt, card, codes[where])
                below = layer - card.new - (then is Ending.MATCH)
                if isinstance(then, Ending):
                    chances, then = np.roll(chances, 1, axis=1), START
                    over = sweep.layer_of[sweep.codes.searchsorted(after)] == 0
                    finished += chances[over].sum(axis=0)
                    chances, after = chances[~over], after[~over]
                chances_at(below, then)[sweep.part(below, then.key).codes.searchsorted(after)] += (
                    chances
                )
        sweep.forget(layer)
    return finished


def _best_draw(sweep: Sweep, layer: int, attempt: Attempt, wanted: Any) -> Draw:
    """In each wanted position, the cards among which advice would draw."""
    rules = sweep.spec.board

    def preference(flip: Card) -> int:
        return 0 if is_sure_to_match(rules, attempt, flip) else 1 if flip.new else 2

    flips = every_flip(rules, attempt, sweep.part(layer, attempt.key).counts)
    values = np.array(
        [sweep.flip(layer, attempt, _ALONE, *each)[:, 0, 0] for each in flips.items()]
    )
    ranks = np.where(values >= values.max(axis=0) - TIE, [[preference(f)] for f in flips], 3)
    chosen = (ranks == ranks.min(axis=0)) & wanted
    return [
        (card, count * picked)
        for draw, picked in zip(flips.values(), chosen, strict=True)
        for card, count in draw
    ]

"""How long the game of a player alone takes with best play, and samples of such games."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory_solver.models.every_rule.game import EveryRuleGame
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

_ALONE = Mover(range(PLAYER, PLAYER + 1))

Chances = NDArray[np.float64]
"""By [position, attempts made]."""


class Walks:
    """Sample games, which follow the chances down the table. Each is at one attempt of a layer."""

    def __init__(self, games: int, sweep: Sweep, layer: int) -> None:
        self._groups, self._duds = sweep.spec.board.groups, any(sweep.spec.board.duds)
        """A game may be over while new duds still lie."""
        self._random = np.random.default_rng(0)
        self._at: defaultdict[tuple[int, Attempt], list[Any]] = defaultdict(list)
        self._at[layer, START].append(np.arange(games))
        self._codes = np.repeat(sweep.part(layer, None).codes, games)
        self._attempts = np.zeros(games, np.int64)
        self.matched = np.zeros((games, layer + 1), np.bool_)
        self.turned_a_known_card = self.matched.copy()
        """These two are by [game, attempt]."""

    def draw(self, layer: int, attempt: Attempt, codes: Any, draw: Draw) -> dict[int, Any]:
        """The games that are at this point, by which card of the draw they turn."""
        if not (arrived := self._at.pop((layer, attempt), None)):
            return {}
        games = np.concatenate(arrived)
        games = games[self.matched[games].sum(axis=1) < self._groups] if self._duds else games
        rows = codes.searchsorted(self._codes[games])
        limits = np.array([count[rows] for _, count in draw]).cumsum(axis=0)
        picked = (limits <= self._random.random(games.size) * limits[-1]).sum(axis=0)
        return {
            index: games[picked == index] for index in np.bincount(picked).nonzero()[0].tolist()
        }

    def turn(self, games: Any, card: Card, then: Attempt | Ending, layer: int, step: Any) -> None:
        self._codes[games] += step
        if not card.new:
            self.turned_a_known_card[games, self._attempts[games]] = True
        if then is Ending.MATCH:
            self.matched[games, self._attempts[games]] = True
        if isinstance(then, Ending):
            self._attempts[games] += 1
        self._at[layer, START if isinstance(then, Ending) else then].append(games)


def follow_best_play(
    spec: EveryRuleGame, progress: Progress, games: int
) -> tuple[NDArray[np.float64], Walks]:
    """Solves the table, and follows it from the fresh board: the chance of each number of
    attempts, and this many sample games."""
    sweep = Sweep(spec)
    sweep.run(progress)
    # No attempt is wasted, so there are at most as many as layers.
    top = int(sweep.layer_of.max())
    finished, walks = np.zeros(top + 2), Walks(games, sweep, top)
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
            if not here.any():
                continue
            draw = _best_draw(sweep, layer, attempt, here.any(axis=1))
            cards = np.sum([count for _, count in draw], axis=0)
            walking = walks.draw(layer, attempt, codes, draw) if games else {}
            for index, (card, count) in enumerate(draw):
                if not (where := np.flatnonzero(count)).size:
                    continue
                chances = here[where] * (count[where] / cards[where])[:, None]
                then, after = sweep.turn(attempt, card, codes[where])
                below = layer - card.new - (then is Ending.MATCH)
                if index in walking:
                    walks.turn(walking[index], card, then, below, after[:1] - codes[where[:1]])
                if isinstance(then, Ending):
                    chances, then = np.roll(chances, 1, axis=1), START
                    over = sweep.layer_of[sweep.codes.searchsorted(after)] == 0
                    finished += chances[over].sum(axis=0)
                    chances, after = chances[~over], after[~over]
                chances_at(below, then)[sweep.part(below, then.key).codes.searchsorted(after)] += (
                    chances
                )
        sweep.forget(layer)
    return finished, walks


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

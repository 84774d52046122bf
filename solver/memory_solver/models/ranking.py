"""Finds the best choices in a situation, by whichever model its table belongs to."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from memory_solver.models.choices import Choice, Reason, Situation
from memory_solver.models.model import Evaluator
from memory_solver.models.registry import MODELS
from memory_solver.models.tables import Objective, Tables, TableSpec, best_of

MAX_KEPT = 4096


class Ranking(NamedTuple):
    value: float
    best: list[Choice]
    """The equally good choices that share the preferred reason."""
    best_without_passing: list[Choice]


_kept: dict[tuple[TableSpec, Situation], Ranking] = {}
"""The same few situations come up in game after game, and a table's values never change."""


class Ranker:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._evaluators: dict[TableSpec, Evaluator] = {}

    def evaluator(self, spec: TableSpec) -> Evaluator:
        if spec not in self._evaluators:
            self._evaluators[spec] = MODELS[spec.model].evaluator(self._tables(spec))
        return self._evaluators[spec]

    def rank(self, spec: TableSpec, situation: Situation) -> Ranking:
        ranking = _kept.get((spec, situation))
        if ranking is None:
            if len(_kept) >= MAX_KEPT:
                _kept.clear()
            ranking = _kept[spec, situation] = self._rank(spec, situation)
        return ranking

    def _rank(self, spec: TableSpec, situation: Situation) -> Ranking:
        evaluator = self.evaluator(spec)
        values = {each: evaluator.value(situation, each) for each in evaluator.choices(situation)}
        criteria: list[Callable[[Choice], float]] = [values.__getitem__]
        if spec.objective is Objective.WIN:
            # A decided game is still played well.
            margin = spec._replace(objective=Objective.MARGIN)
            criteria.append(cache(lambda each: self.evaluator(margin).value(situation, each)))

        def best_among(choices: list[Choice]) -> list[Choice]:
            tied = best_of(choices, *criteria)
            return [each for each in tied if each.reason is tied[0].reason]

        best = best_playing = best_among(list(values))
        if best[0].reason is Reason.PASS:
            best_playing = best_among([each for each in values if each.reason is not Reason.PASS])
        return Ranking(max(values.values()), best, best_playing)

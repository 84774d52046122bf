"""Finds the best choices in a situation, by whichever model its table belongs to."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from memory_solver.budget import Budget
from memory_solver.models.choices import Choice, Reason
from memory_solver.models.objective import Objective, best_of
from memory_solver.models.spec import Evaluator, Tables, TableSpec

MAX_CACHED = 4096
STEPS_FOR_A_RANKING = 150


class Ranking(NamedTuple):
    value: float
    best: list[Choice]
    """The equally good choices that share the preferred reason."""
    best_without_passing: list[Choice]


_shared: dict[tuple[TableSpec, Hashable], Ranking] = {}
"""The same few situations come up in game after game, and a table's values never change."""


class Ranker:
    def __init__(self, tables: Tables, budget: Budget) -> None:
        self._tables = tables
        self._budget = budget
        self._evaluators: dict[TableSpec, Evaluator[Any]] = {}
        self._own: dict[tuple[TableSpec, Hashable], Ranking] = {}

    def evaluator(self, spec: TableSpec) -> Evaluator[Any]:
        if spec not in self._evaluators:
            self._evaluators[spec] = spec.evaluator(self._tables(spec), self._budget)
        return self._evaluators[spec]

    def rank(self, spec: TableSpec, situation: Hashable) -> Ranking:
        """What other questions have worked out saves time, but changes no answer and no budget."""
        key = spec, situation
        if ranking := self._own.get(key):
            return ranking
        self._budget.spend(STEPS_FOR_A_RANKING)
        ranking = _shared.get(key) or self._rank(spec, situation)
        for rankings in (self._own,) if self._budget.searched else (self._own, _shared):
            if len(rankings) >= MAX_CACHED:
                rankings.clear()
            rankings[key] = ranking
        return ranking

    def _rank(self, spec: TableSpec, situation: Hashable) -> Ranking:
        evaluator = self.evaluator(spec)
        values = {each: evaluator.value(situation, each) for each in evaluator.choices(situation)}
        criteria: list[Callable[[Choice], float]] = [values.__getitem__]
        if spec.objective is Objective.WIN:
            # A decided game is still played well.
            margin = replace(spec, objective=Objective.MARGIN)
            criteria.append(cache(lambda each: self.evaluator(margin).value(situation, each)))

        def best_among(choices: list[Choice]) -> list[Choice]:
            tied = best_of(choices, *criteria)
            return [each for each in tied if each.reason is tied[0].reason]

        best = best_playing = best_among(list(values))
        others = [each for each in values if each.reason is not Reason.PASS]
        if best[0].reason is Reason.PASS and others:
            best_playing = best_among(others)
        return Ranking(max(values.values()), best, best_playing)

"""A par as a table, so that it is worked out once, and stored like any other.

`positions` holds the games simulated (0 if it is exact), how many of them were cut off, and then
each number of attempts. `values` holds the games or the chance for each of those.
"""

import numpy as np

from memory_solver.models.every_rule.distribution import chances_by_attempts
from memory_solver.models.every_rule.layout import MAX_SIZE, Plan
from memory_solver.models.every_rule.transitions import Ruleset
from memory_solver.models.model import Solver
from memory_solver.models.registry import is_slow
from memory_solver.models.tables import Objective, Progress, Table, TableSpec
from memory_solver.players.style import NEVER_FORGETS, TOP_LEVEL, Style
from memory_solver.simulation.matchup import SIMULATOR_VERSION, Matchup, Player
from memory_solver.simulation.results import Results
from memory_solver.simulation.run import loop_for, results_of
from memory_solver.simulation.setup import SetUp

NAME = "par"
MOST_GAMES = 20_000
COMPILED_ATTEMPTS = 4_000_000
LIBRARY_ATTEMPTS = 40_000
"""Games are played until they have made this many attempts between them."""
LIBRARY_CAP = 4_000
"""On one game's attempts, where the library's slower players play."""
LIBRARY_CARDS = 54
"""On a larger board each of their flips takes longer, so they make fewer attempts."""


def par_spec(set_up: SetUp, style: Style) -> TableSpec:
    """Questions that differ in nothing that matters get one spec."""
    capacity, keys = set_up.keys, set_up.keys
    if style.level is not None and style.forgets_as_people_do:
        player = repr(float(min(style.level, NEVER_FORGETS)) + 0.0)
    else:
        capacity = keys if style.capacity is None else min(style.capacity, keys)
        player, set_up = str(TOP_LEVEL), set_up._replace(extra_turn=True)
    variant = f"{set_up.name}-simulator{SIMULATOR_VERSION}-level{player}"
    return TableSpec(NAME, Objective.SOLO, keys, capacity, variant=variant)


class ParSolver(Solver):
    name = NAME
    smallest = par_spec(SetUp.of_pairs(1), Style(level=0))

    def is_slow(self, spec: TableSpec) -> bool:
        set_up, player = _question(spec)
        if player.level != TOP_LEVEL:
            return True
        return not set_up.preview and ((exact := _exact(set_up)) is None or is_slow(exact))

    def solve(self, spec: TableSpec, progress: Progress) -> Table:
        set_up, player = _question(spec)
        if player.level == TOP_LEVEL and set_up.preview:
            return _table(spec, {set_up.groups: 1})
        if player.level == TOP_LEVEL and (exact := _exact(set_up)):
            chances = chances_by_attempts(exact, progress)
            return _table(spec, {int(n): chances[n] for n in np.flatnonzero(chances)})
        results = _simulated(Matchup(0, (player,), set_up=set_up))
        return _table(spec, {**results.games_by_attempts}, results.games, results.cut_off)

    def well_formed(self, table: Table) -> bool:
        values, positions = table.values, table.positions
        return positions.dtype == np.int64 and values.shape == (positions.size - 2,) != (0,)


def _question(spec: TableSpec) -> tuple[SetUp, Player]:
    set_up = SetUp.named(spec.variant.partition("-simulator")[0])
    if spec.capacity < spec.keys:
        return set_up, Player(capacity=spec.capacity)
    return set_up, Player(level=float(spec.variant.partition("-level")[2]))


def _exact(set_up: SetUp) -> TableSpec | None:
    rules = Ruleset(set_up.group_size, set_up.turn_all, set_up.sides)
    plan = Plan(rules, Objective.SOLO, set_up.make_up, set_up.duds, extra_turn=True, opponents=0)
    return plan.spec if plan.size <= MAX_SIZE else None


def _simulated(matchup: Matchup) -> Results:
    cap, allowed = matchup.most_attempts, COMPILED_ATTEMPTS
    if not matchup.is_compiled:
        cap = min(cap, LIBRARY_CAP)
        allowed = LIBRARY_ATTEMPTS * LIBRARY_CARDS // max(matchup.board.cards, LIBRARY_CARDS)
    loop = loop_for(matchup, cap)
    trial = results_of(loop, matchup, range(max(2, allowed // cap // 2)))
    games = min(MOST_GAMES, int(allowed / trial.attempts.mean))
    if games <= trial.games:
        return trial
    return Results.total([trial, results_of(loop, matchup, range(trial.games, games))])


def _table(spec: TableSpec, weights: dict[int, float], games: int = 0, cut_off: int = 0) -> Table:
    values = np.array(list(weights.values()), np.float64)
    return Table(spec, values, positions=np.array([games, cut_off, *weights], np.int64))

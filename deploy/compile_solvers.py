"""Runs every piece of compiled code once, so that numba's cache has it."""

from memory_solver import Matchup, Player, simulate
from memory_solver.analysis.solvers import SOLVERS, solve

for solver in SOLVERS.values():
    if solver.smallest:
        solve(solver.smallest)
simulate(Matchup(1, (Player(), Player())), 1)

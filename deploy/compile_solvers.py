"""Runs every piece of compiled code once, so that numba's cache has it."""

from memory_oracle.jobs.job import SPECS
from memory_solver.models.registry import solve
from memory_solver.rating.recall import FilterSpec
from memory_solver.simulation.play_outs import LoopSpec

for kind in SPECS:
    if smallest := kind.smallest():
        solve(smallest)
for spec in (FilterSpec(), LoopSpec(is_large=False), LoopSpec(is_large=True)):
    solve(spec)

"""Runs every piece of compiled code once, so that numba's cache has it."""

from memory_oracle.jobs.job import SPECS
from memory_solver.models.registry import solve
from memory_solver.rating.recall import FilterSpec

for kind in SPECS:
    if smallest := kind.smallest():
        solve(smallest)
solve(FilterSpec())

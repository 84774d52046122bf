"""Runs every piece of compiled code once, so that numba's cache has it."""

from memory_oracle.jobs.job import SPECS
from memory_solver.models.registry import solve

for kind in SPECS:
    if smallest := kind.smallest():
        solve(smallest)

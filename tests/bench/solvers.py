from memory_solver.catalog import solve
from memory_solver.pairs.specs import pair_spec
from tests.bench.measure import CORES, best_seconds, on_core, report


def pairs(_):
    """The pair deck's solver, on one core."""
    large = pair_spec(1000, None)
    exact = pair_spec(200, None, exact=True)
    with on_core(CORES[0]):
        at_1000, floats, fractions = best_seconds(
            lambda: solve(large), lambda: solve(exact._replace(exact=False)), lambda: solve(exact)
        )
    report("n = 1000, perfect recall", f"{at_1000:.3f} s", "target: about 0.1 s")
    report("n = 200, exact", f"{fractions:.3f} s")
    report("n = 200, floats", f"{floats:.3f} s", f"{fractions / floats:.0f}x as fast as exact")

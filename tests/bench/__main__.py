import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.bench import (
    every_rule,
    footprint,
    forecasts,
    games,
    hardship,
    interfaces,
    levels,
    neighbours,
    release,
    simulator,
    solo,
    solvers,
    throughput,
)
from tests.support.processes import Launcher

BENCHMARKS = {
    bench.__name__: bench
    for bench in (
        solvers.pairs,
        solvers.fours,
        solvers.replies,
        every_rule.every_rule,
        every_rule.cold_start,
        release.whole_game,
        release.long_games,
        release.moves,
        release.game_with_a_bar,
        release.simulations,
        games.scaling,
        interfaces.interfaces,
        interfaces.command_start,
        throughput.rest,
        throughput.grpc,
        footprint.idle,
        hardship.walker,
        hardship.refused,
        neighbours.neighbours,
        hardship.frozen,
        hardship.cold_par,
        forecasts.forecast_speed,
        forecasts.first_forecast,
        forecasts.forecasts,
        forecasts.costs,
        solo.any_game,
        solo.pars,
        solo.together,
        solo.ratings,
        solo.calibration,
        solo.habits,
        levels.memories,
        levels.carry_over,
        levels.kept_ratings,
        levels.progress,
        simulator.games,
        simulator.whole_report,
    )
}


def main(names):
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"unknown benchmark {min(unknown)}; choose from {', '.join(BENCHMARKS)}")
    if len(names) != 1:
        # A process for each, so that none inherits the memory or the caches of another.
        commands = ([sys.executable, "-m", "tests.bench", name] for name in names or BENCHMARKS)
        sys.exit(max(map(subprocess.call, commands)))
    (name,) = names
    print(f"{name}: {BENCHMARKS[name].__doc__}", flush=True)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        BENCHMARKS[name](Launcher(Path(folder), stack))


if __name__ == "__main__":
    main(sys.argv[1:])

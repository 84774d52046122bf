"""The commands that play many games, on all cores."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.cli import wording
from memory_oracle.cli.asking import AsJson, Preview, drawing, show
from memory_oracle.cli.cache_folder import local_simulations
from memory_oracle.cli.documents import read_document, read_player, with_flags
from memory_oracle.cli.progress import progress_bar
from memory_oracle.schemas.parsing import parse
from memory_oracle.schemas.simulations import Simulation, SimulationRequest
from memory_solver.simulation.matchup import MAX_GAMES

POLL_SECONDS = 0.05
PLAYER_HELP = "Such as margin,M=7,sigma=2,decay=0.1, or level=4. Give one for each seat."

Games = Annotated[str | None, Option(help="How many games.", show_default="10000")]
Seed = Annotated[str | None, Option(help="Which games.", show_default="0")]
Cores = Annotated[int | None, Option(min=1, help="Processes to use.", show_default="all cores")]


def simulate(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="The REST body, or -.")] = None,
    n: Annotated[str | None, Option("-n", "--n", "--pairs", help="Pairs on the table.")] = None,
    players: Annotated[list[str] | None, Option("--player", "-p", help=PLAYER_HELP)] = None,
    preview: Preview = False,
    games: Games = None,
    seed: Seed = None,
    cores: Cores = None,
    as_json: AsJson = False,
) -> None:
    """Play many games, under any rules. Flags replace the file's fields."""
    seats = [read_player(text, "--player") for text in players] if players else None
    document = {} if file is None else read_document(file)
    document = with_flags(
        document, n=n, players=seats, games=games, seed=seed, preview=preview or None
    )
    (simulation,) = _finish([parse(SimulationRequest, document)], cores)
    show(simulation, as_json, wording.simulation)


def report(
    out: Annotated[Path, Option(metavar="DIR", help="Where the pictures and CSV files go.")],
    games: Annotated[int, Option(min=1, max=MAX_GAMES, help="Games for each point.")] = 100_000,
    seed: Annotated[int, Option(help="Which games.")] = 1,
    cores: Cores = None,
) -> None:
    """Run the standard experiments, and draw them."""

    def run(points: Sequence[dict[str, Any]]) -> list[Simulation]:
        settings = {"games": games, "seed": seed}
        return _finish([parse(SimulationRequest, point | settings) for point in points], cores)

    with drawing("--out", out):
        from memory_oracle.report.writer import write_report

        for path in write_report(out, run):
            typer.echo(path)


def _finish(requests: Sequence[SimulationRequest], cores: int | None) -> list[Simulation]:
    """Queues them all, so that no core waits, and then watches each in turn."""
    done, total = [], sum(request.games for request in requests)
    with local_simulations(cores) as simulations:
        started = [simulations.create(request) for request in requests]
        with progress_bar(f"Playing {total:,} games") as progress:
            played = 0
            for simulation in started:
                while simulation.status in ("queued", "running"):
                    progress((played + simulation.progress * simulation.request.games) / total)
                    simulation = simulations.get(simulation.id)
                    if simulation.result is None:
                        time.sleep(POLL_SECONDS)
                if simulation.result is None:
                    raise Problem(ErrorCode.INTERNAL, str(simulation.detail))
                played += simulation.result.games
                done.append(simulation)
    return done

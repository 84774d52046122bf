"""Runs every experiment, and writes its rows and its picture."""

import csv
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from memory_oracle.report import charts
from memory_oracle.report.experiments import SIMULATED, SOLVED, Row
from memory_oracle.schemas.simulations import Simulation

Run = Callable[[Sequence[dict[str, Any]]], list[Simulation]]


def write_report(folder: Path, run: Run) -> Iterator[Path]:
    """Yields each file that it has written."""
    folder.mkdir(parents=True, exist_ok=True)
    # These come first: a folder that cannot be written is then found before the long wait.
    for table in SOLVED:
        yield from _write(folder, table.__name__, list(table()))
    points = {experiment.__name__: list(experiment()) for experiment in SIMULATED}
    simulations = iter(run([point.request for group in points.values() for point in group]))
    for name, group in points.items():
        yield from _write(folder, name, [p.labels | _columns(next(simulations)) for p in group])


def _columns(simulation: Simulation) -> Row:
    result = simulation.result
    assert result is not None
    columns: Row = {"games": result.games}
    for suffix, margin, shares in (
        ("", result.margin.mean, result),
        ("_ci95", result.margin.ci95, result.ci95),
    ):
        names = ("margin", "first_wins", "second_wins", "draws", "stalemates")
        values = (margin, *(shares.wins or (None, None)), shares.draws, shares.stalemates)
        columns |= {name + suffix: value for name, value in zip(names, values, strict=True)}
    return columns | {"cut_off": result.cut_off}


def _write(folder: Path, name: str, rows: list[Row]) -> Iterator[Path]:
    numbers, picture = folder / f"{name}.csv", folder / f"{name}.png"
    with numbers.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    figure = Figure(layout="constrained")
    getattr(charts, name)(figure, rows)
    figure.savefig(picture, dpi=110)
    yield from (numbers, picture)

"""A picture for each experiment, drawn from its rows. A function has its experiment's name."""

from collections.abc import Callable, Iterable
from itertools import cycle
from operator import itemgetter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from memory_oracle.report.experiments import LARGEST, PERFECT, Row
from memory_solver import Move

MOVE_COLOURS = ("#d55e00", "#56b4e9", "#2b3a55")
PAIRS = "pairs on the table (n)"
MARGIN = "first player's margin (pairs)"


def _groups(rows: Iterable[Row], label: str) -> dict[str, list[Row]]:
    """The rows by what `label`, a format string, makes of each."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(label.format(**row), []).append(row)
    return groups


def _panels(figure: Figure, title: str, rows: int = 1, columns: int = 1) -> list[Axes]:
    figure.set_size_inches(max(7, 3.7 * columns), 0.8 + 3.4 * rows)
    figure.suptitle(title, fontweight="bold")
    return list(figure.subplots(rows, columns, squeeze=False, sharex=True, sharey=True).flat)


def _lines(axes: Axes, rows: list[Row], label: str, x: str, y: Callable[[Row], float]) -> None:
    # Lines often lie on one another, so each has its own marker.
    for marker, (name, group) in zip(cycle("os^xv"), _groups(rows, label).items(), strict=False):
        across = [row[x] for row in group]
        if PERFECT in across:
            across = ["∞" if value == PERFECT else str(value) for value in across]
        axes.plot(
            across, list(map(y, group)), marker=marker, markersize=4, fillstyle="none", label=name
        )
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def _finish(panels: list[Axes], x_label: str, y_label: str, *, percent: bool = False) -> None:
    for axes in panels:
        axes.set(xlabel=x_label, ylabel=y_label)
        if percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.label_outer()
    panels[-1].legend(frameon=False)


def moves(figure: Figure, rows: list[Row]) -> None:
    groups = _groups(rows, "M = {M}")
    panels = _panels(figure, "The best move for margin", columns=len(groups))
    figure.set_size_inches(13, 4.2)
    for axes, (name, group) in zip(panels, groups.items(), strict=True):
        grid = np.full((LARGEST + 1, LARGEST + 1), np.nan)
        for row in group:
            grid[row["k"], row["n"]] = row["move"]
        axes.imshow(
            grid, ListedColormap(MOVE_COLOURS), vmin=0, vmax=2, origin="lower", aspect="auto"
        )
        axes.set(
            title=name,
            xlabel=PAIRS,
            ylabel="cards in memory (k)",
            xlim=(0.5, 24.5),
            ylim=(-0.5, 24.5),
        )
        axes.label_outer()
    keys = [Patch(color=MOVE_COLOURS[move], label=move.label) for move in Move]
    panels[0].legend(handles=keys, frameon=False, loc="upper left")


def starting_values(figure: Figure, rows: list[Row]) -> None:
    panels = _panels(figure, "Starting is worth almost nothing")
    _lines(panels[0], [row for row in rows if row["n"] >= 5], "M = {M}", "n", itemgetter("value"))
    _finish(panels, PAIRS, MARGIN)


def margin_against_zwick(figure: Figure, rows: list[Row]) -> None:
    panels = _panels(figure, "Playing for your own memory pays (both M = 7)")
    _lines(panels[0], rows, "{first} against {second}", "n", itemgetter("margin"))
    _finish(panels, PAIRS, MARGIN)


def fluctuation(figure: Figure, rows: list[Row]) -> None:
    panels = _panels(figure, "When capacity wanders around M = 7", 2, 3)
    for axes, (name, group) in zip(panels, _groups(rows, "sigma = {sigma}").items(), strict=True):
        _lines(axes, group, "{first} against {second}", "n", itemgetter("margin"))
        axes.set_title(name)
    _finish(panels, PAIRS, MARGIN)


def unequal_capacities(figure: Figure, rows: list[Row]) -> None:
    (axes,) = _panels(figure, "How often the first player wins (24 pairs, both for margin)")
    figure.set_size_inches(7, 6)
    groups = _groups(rows, "{first_M}")
    grid = np.array([[row["first_wins"] for row in group] for group in groups.values()])
    axes.imshow(grid, "RdBu", vmin=0, vmax=1, origin="lower")
    for (y, x), share in np.ndenumerate(grid):
        colour = "white" if abs(share - 0.5) > 0.3 else "black"
        axes.text(x, y, f"{share:.0%}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(groups)), groups)
    axes.set_yticks(range(len(groups)), groups)
    axes.set(xlabel="second player's M", ylabel="first player's M")


def _endings(figure: Figure, rows: list[Row], title: str, x: str, x_label: str) -> None:
    panels = _panels(figure, title, columns=2)
    figure.set_figwidth(10)
    for axes, column, name in zip(
        panels, ("draws", "stalemates"), ("Draws", "Stalemates"), strict=True
    ):
        _lines(axes, rows, "{n} pairs", x, itemgetter(column))
        axes.set_title(name)
    _finish(panels, x_label, "share of games", percent=True)


def level_scores(figure: Figure, rows: list[Row]) -> None:
    _endings(figure, rows, "How games between two margin players end", "M", "memory capacity (M)")


def decay(figure: Figure, rows: list[Row]) -> None:
    title = "Forgetting breaks stalemates (two margin players, M = 7)"
    _endings(figure, rows, title, "decay", "chance of forgetting a card, each turn")


def win_against_margin(figure: Figure, rows: list[Row]) -> None:
    def edge(row: Row) -> Any:
        return (row["first_wins"] - row["second_wins"]) * (1 if row["first"] == "win" else -1)

    panels = _panels(figure, "Playing to win beats playing for margin (both M = 7)")
    _lines(panels[0], rows, "{first} starts", "n", edge)
    panels[0].set_ylim(bottom=0)
    panels[0].xaxis.set_major_locator(MaxNLocator(integer=True))
    _finish(panels, PAIRS, "the win player's P(win) - P(loss)")


def difficulty(figure: Figure, rows: list[Row]) -> None:
    def result(row: Row) -> Any:
        return row["first_wins"] + row["draws"] / 2

    panels = _panels(figure, "A casual player against the margin bot", columns=3)
    for axes, (name, group) in zip(panels, _groups(rows, "{n} pairs").items(), strict=True):
        _lines(axes, group, "player's M = {person_M}", "bot_M", result)
        axes.set_title(name)
    _finish(panels, "the bot's M", "player's wins, with half the draws", percent=True)


def levels(figure: Figure, rows: list[Row]) -> None:
    def score(row: Row) -> Any:
        return row["second_wins" if row["seat"] else "first_wins"] + row["draws"] / 2

    both_seats = [
        seats[0] | {"score": sum(map(score, seats)) / len(seats)}
        for seats in _groups(rows, "{n} {level}").values()
    ]
    panels = _panels(figure, "Each level beats the one below")
    _lines(panels[0], both_seats, "{n} pairs", "level", itemgetter("score"))
    panels[0].set(ylim=(0.5, 0.85), xticks=range(1, 11))
    _finish(panels, "level", "wins, with half the draws", percent=True)


def best_reply(figure: Figure, rows: list[Row]) -> None:
    (axes,) = _panels(figure, "What the best reply gains on the margin table (12 pairs)")
    figure.set_size_inches(8, 5.5)
    grid = np.full((max(row["opponent_M"] for row in rows), rows[-1]["M"]), np.nan)
    for row in rows:
        gain = grid[row["opponent_M"] - 1, row["M"] - 1] = row["reply_margin"] - row["margin"]
        axes.text(row["M"], row["opponent_M"], f"{gain:z.1f}", ha="center", va="center")
    height, width = grid.shape
    extent = (0.5, width + 0.5, 0.5, height + 0.5)
    image = axes.imshow(
        grid, "YlGn", vmin=0, vmax=1.4 * np.nanmax(grid), origin="lower", extent=extent
    )
    axes.set(xlabel="the player's M", xticks=range(1, width + 1))
    axes.set(ylabel="the two_new opponent's M", yticks=range(1, height + 1))
    figure.colorbar(image, label="pairs of margin", shrink=0.8)

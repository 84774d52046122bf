"""A picture of a board's pars."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from memory_solver import Par


def draw_pars(pars: Mapping[str, Par], file: Path) -> None:
    figure = Figure((8, 4.5), layout="constrained")
    axes, colours = figure.subplots(), colormaps["viridis_r"]
    for index, (who, par) in enumerate(pars.items(), start=1):
        attempts = [each.attempts for each in par.within]
        chances = [each.chance for each in par.within]
        # Each line rises from 0 at the fewest attempts that can do.
        axes.step(
            attempts[:1] + attempts,
            [0.0][: len(chances)] + chances,
            where="post",
            label=who,
            color=colours(0.1 + 0.9 * index / len(pars)),
        )
    ends = [
        par.stars[-1].attempts or par.within[-1].attempts for par in pars.values() if par.within
    ]
    # The weakest levels would squeeze the others into a corner.
    axes.set_xlim(0, min(1.2 * max(ends), 6 * min(ends)) if ends else None)
    axes.set(xlabel="attempts", ylabel="games finished within that many", ylim=(0, 1.02))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.25)
    figure.legend(frameon=False, loc="outside right center", reverse=True)
    figure.savefig(file, dpi=110)

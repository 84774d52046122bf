"""Progress on standard error, so that standard output holds only the answer."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Bars
from rich.progress import TimeElapsedColumn

from memory_solver.models.spec import Progress


@contextmanager
def progress_bar(title: str, *, quiet: bool = False) -> Iterator[Progress]:
    """Yields a function that takes the share done. Off a terminal, at most the title is printed."""
    console = Console(stderr=True)
    if not (console.is_terminal or quiet):
        console.print(f"{title} ...", markup=False, soft_wrap=True)
    columns = (*Bars.get_default_columns()[:3], TimeElapsedColumn())
    with Bars(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task(title, total=1)
        yield lambda share: bars.update(task, completed=share)

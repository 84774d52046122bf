"""Runs an operation in this process, and shows its answer."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic_core import to_json

from memory_oracle.base.errors import OutputError, StartupError
from memory_oracle.operations.operation import A, Context
from memory_oracle.schemas.answers import as_json
from memory_solver.models.registry import solve
from memory_solver.models.spec import Cost, Spec

# Values stay text here, so that they are read, and refused, just as over REST.
Capacity = Annotated[
    str | None,
    typer.Option("-M", "-m", "--memory", help="Memory capacity.", show_default="perfect recall"),
]
Objective = Annotated[str | None, typer.Option(help="margin, win or solo.", show_default="margin")]
Preview = Annotated[bool, typer.Option("--preview", help="Every card is shown first.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the REST answer.")]


def local_context(*, quiet: bool = False) -> Context:
    """With no limits on rows or waiting."""

    @cache
    def table(spec: Spec[Any]) -> Any:
        if spec.cost is not Cost.SLOW:
            return solve(spec)
        # Importing the store takes longer than most commands do.
        from memory_oracle.cli.cache_folder import stored_table

        return stored_table(spec, quiet=quiet)

    return Context(table)


def show(answer: A, wants_json: bool, for_people: Callable[[A], str]) -> None:
    typer.echo(to_json(as_json(answer)) if wants_json else for_people(answer))


@contextmanager
def drawing(flag: str, path: Path) -> Iterator[None]:
    """Names the cure if matplotlib is missing, or the pictures cannot be written."""
    try:
        yield
    except ModuleNotFoundError as error:
        cure = "run `pip install matplotlib`, or install this package with its extra, [report]"
        raise StartupError(f"drawing needs {error.name}; {cure}") from None
    except ValueError as error:
        raise StartupError(f"{flag}: {error}") from None
    except OSError as error:
        # A full disk is no fault of the flag's.
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
        message = f"{flag}: cannot write to {str(path)!r}: {error.strerror}"
        raise (OutputError if full else StartupError)(message) from None

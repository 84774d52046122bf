"""Runs an operation in this process, on flags or on a file."""

import errno
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic_core import to_json

from memory_oracle.base.errors import ErrorCode, OutputError, Problem, StartupError
from memory_oracle.base.logs import configure_logging
from memory_oracle.base.settings import load_settings
from memory_oracle.cli.progress import progress_bar
from memory_oracle.jobs.child import TimeLimits
from memory_oracle.jobs.cores import usable_cores
from memory_oracle.jobs.local_queue import LocalQueue
from memory_oracle.operations.catalog import OPERATIONS
from memory_oracle.operations.operation import A, Context, Operation
from memory_oracle.operations.outcomes import as_problem
from memory_oracle.schemas.answers import as_json
from memory_oracle.schemas.base import field_names
from memory_oracle.schemas.games import SetUpWithPlayers
from memory_oracle.schemas.limits import MAX_BODY_BYTES
from memory_oracle.schemas.parsing import one_value_each, parse, read_json
from memory_oracle.schemas.questions import RatedGame
from memory_oracle.schemas.sizes import check_size
from memory_oracle.simulations.runs import Simulations
from memory_oracle.storage.disk import DiskStore
from memory_oracle.tables.direct import direct_tables
from memory_solver.errors import plain_name

Capacity = Annotated[
    str | None,
    typer.Option("-M", "-m", "--memory", help="Memory capacity.", show_default="perfect recall"),
]
Preview = Annotated[bool, typer.Option("--preview", help="Every card is shown first.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the REST answer.")]


@contextmanager
def local_context(cores: int | None = None, *, quiet: bool = False) -> Iterator[Context]:
    """What the service has without Redis, but with no limits on rows, queue length or waiting."""
    settings = load_settings(log_level="warning")
    configure_logging(settings, for_people=True)
    store = DiskStore(settings.cache_dir, settings.cache_dir_bytes, has_clients=False)
    times = TimeLimits.of(settings)
    with closing(LocalQueue(store, sys.maxsize, cores or usable_cores(), times)) as queue:
        try:
            yield Context(
                direct_tables(store, partial(progress_bar, quiet=quiet)), Simulations(store, queue)
            )
        except Exception as error:
            raise as_problem(error) from None


def ask(operation: Operation[Any, A], document: Any) -> A:
    with local_context() as context:
        return operation.run(parse(operation.request, document), context)


def show(answer: A, wants_json: bool, for_people: Callable[[A], str]) -> None:
    typer.echo(to_json(as_json(answer)) if wants_json else for_people(answer))


def read_document(file: str) -> Any:
    try:
        with open(0 if file == "-" else file, "rb") as stream:  # noqa: PTH123
            body = stream.read(MAX_BODY_BYTES + 1)
    except OSError as error:
        message = f"cannot read {file!r}: {error.strerror}; give a JSON file, or - for stdin"
        raise Problem(ErrorCode.INVALID_REQUEST, message, "FILE") from None
    check_size(len(body))
    return read_json(body)


def with_flags(document: Any, **flags: Any) -> Any:
    """Flags that were given replace the document's fields."""
    if not isinstance(document, dict):
        return document
    given = {name: value for name, value in flags.items() if value is not None}
    # Any of these replaces whichever of them the document has.
    strengths = {"M", "level", "rating"}
    return without_fields(document, [*given, *(strengths if strengths & {*given} else ())]) | given


def for_request(request: Any, document: Any) -> Any:
    """One file serves every game command, so fields that only another takes are ignored."""
    requests: list[Any] = [RatedGame, *(each.request for each in OPERATIONS)]
    others = (field_names(each) for each in requests if issubclass(each, SetUpWithPlayers))
    return without_fields(document, set().union(*others) - field_names(request).keys())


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


def without_fields(document: Any, names: Iterable[str]) -> Any:
    """In whichever spelling the document has them."""
    if not isinstance(document, dict):
        return document
    dropped = set(map(plain_name, names))
    return {name: value for name, value in document.items() if plain_name(name) not in dropped}


def read_player(text: str, flag: str) -> dict[str, Any]:
    """A strategy and its settings, such as margin,M=7."""
    parts = (part.rpartition("=") for part in text.split(",") if part.strip())
    settings = [(name.strip() or "strategy", value) for name, _, value in parts]
    for name, value in settings:
        if name == "strategy" and value.strip().isdigit():
            raise Problem(
                ErrorCode.INVALID_REQUEST, f"a number needs a name; write M={value}", flag
            )
    return one_value_each(settings)

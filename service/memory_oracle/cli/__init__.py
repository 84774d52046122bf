"""The `memory-oracle` command."""

import gc
import sys
from importlib import import_module, metadata
from typing import Annotated

import typer

from memory_oracle.base.errors import OutputError, Problem, StartupError
from memory_oracle.cli.output import guard_output

BAD_INPUT = 2
CANNOT_WRITE = 3

_RUN, _ASK, _EXPERIMENT = "Run the service", "Ask, with no server", "Experiment"
_COMMANDS = {
    "serve": ("servers", _RUN),
    "worker": ("servers", _RUN),
    "play": ("questions", _ASK),
    "forecast": ("questions", _ASK),
    "par": ("solo", _ASK),
    "rate": ("solo", _ASK),
    "move": ("moves", _ASK),
    "table": ("moves", _ASK),
    "validate": ("questions", _ASK),
    "advise": ("questions", _ASK),
    "review": ("questions", _ASK),
    "simulate": ("lab", _EXPERIMENT),
    "report": ("lab", _EXPERIMENT),
}
"""Each command's module, and its heading in the help."""


def main() -> None:
    guard_output()
    # What is imported lives until the end, and collecting it would take a sixth of a short command.
    gc.disable()
    app = _app(sys.argv[1] if len(sys.argv) > 1 else "")
    gc.freeze()
    gc.enable()
    try:
        app(prog_name="memory-oracle")
    except Exception as error:
        typer.echo(f"memory-oracle: {_for_people(error)}", err=True)
        raise SystemExit(CANNOT_WRITE if isinstance(error, OutputError) else BAD_INPUT) from None


def _app(first_word: str) -> typer.Typer:
    """Importing takes most of a command's time, so only the one that is asked for is loaded."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    needs_all = first_word not in (*_COMMANDS, "--version")
    for name, (module, heading) in _COMMANDS.items():
        if needs_all or name == first_word:
            command = getattr(import_module(f"{__name__}.{module}"), name)
            app.command(rich_help_panel=heading)(command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"memory-oracle {metadata.version('memory-oracle')}")
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A tablebase for the card game Memory."""


def _for_people(error: Exception) -> Exception:
    if isinstance(error, Problem | StartupError | OutputError):
        return error
    from memory_oracle.operations.outcomes import as_problem

    return as_problem(error)

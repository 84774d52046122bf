"""The `memory-oracle` command."""

from importlib.metadata import version
from typing import Annotated

import typer

from memory_oracle.base.errors import OutputError, Problem, StartupError
from memory_oracle.cli import lab, questions, servers, solo
from memory_oracle.cli.output import guard_output

BAD_INPUT = 2
CANNOT_WRITE = 3

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (servers.serve, servers.worker):
    app.command(rich_help_panel="Run the service")(command)
for question in (
    questions.play,
    questions.forecast,
    solo.par,
    solo.rate,
    questions.move,
    questions.table,
    questions.validate,
    questions.advise,
    questions.review,
):
    app.command(rich_help_panel="Ask, with no server")(question)
for experiment in (lab.simulate, lab.report):
    app.command(rich_help_panel="Experiment")(experiment)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"memory-oracle {version('memory-oracle')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A tablebase for the card game Memory."""


def main() -> None:
    guard_output()
    try:
        app(prog_name="memory-oracle")
    except (Problem, StartupError, OutputError) as error:
        typer.echo(f"memory-oracle: {error}", err=True)
        raise SystemExit(CANNOT_WRITE if isinstance(error, OutputError) else BAD_INPUT) from None

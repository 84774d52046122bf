"""The commands that answer one question about a game."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from memory_oracle.cli import wording
from memory_oracle.cli.asking import AsJson, Capacity, Objective, show
from memory_oracle.cli.documents import (
    ask,
    for_request,
    read_document,
    read_player,
    with_flags,
    without_fields,
)
from memory_oracle.operations.catalog import ADVISE, FORECAST, PLAY, REVIEW, VALIDATE
from memory_oracle.operations.operation import A, Operation
from memory_solver.errors import plain_name
from memory_solver.players.style import TOP_LEVEL

ILLEGAL = 1

Seed = Annotated[str | None, Option(help="Makes the answer repeatable.")]
Passing = Annotated[str | None, Option(help="once, always or never.")]
Opponent = Annotated[str | None, Option(help="How the others play, such as two_new,M=5.")]
Asker = Annotated[str | None, Option(help="The seat whose private peeks count too.")]
GameFile = Annotated[str, Argument(metavar="FILE", help="The REST body, or - for stdin.")]


def validate(file: GameFile, as_json: AsJson = False) -> None:
    """Whether a game is legal. Exits 0 if so, 1 if not, and 2 for bad input."""
    answer = _ask_about_game(VALIDATE, read_document(file))
    show(answer, as_json, wording.verdict)
    if not answer.legal:
        raise typer.Exit(ILLEGAL)


def play(file: GameFile, seed: Seed = None, as_json: AsJson = False) -> None:
    """Referee a game, then play for its bots. Exits with 1 if the game is illegal."""
    answer = _ask_about_game(PLAY, read_document(file), seed=seed)
    show(answer, as_json, wording.played)
    if not answer.verdict.legal:
        raise typer.Exit(ILLEGAL)


def advise(
    file: GameFile,
    level: Annotated[str | None, Option(help="Instead of -M: a strength from 0 to 10.")] = None,
    capacity: Capacity = None,
    objective: Objective = None,
    passing: Passing = None,
    opponent: Opponent = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """The next card to turn. Flags replace the file's fields."""
    flags = {
        "M": capacity,
        "objective": objective,
        "passing": passing,
        "seed": seed,
        "level": level,
        "opponent": opponent,
    }
    show(_ask_about_game(ADVISE, read_document(file), **flags), as_json, wording.advice)


def forecast(
    file: GameFile,
    aim: Annotated[
        str | None, Option(help="Find the bots' level that lets the person win with this chance.")
    ] = None,
    player: Asker = None,
    as_json: AsJson = False,
) -> None:
    """Who will win from here, and in how many attempts. Flags replace the file's fields."""
    answer = _ask_about_game(FORECAST, read_document(file), aim=aim, player=player)
    show(answer, as_json, wording.forecast)


def review(
    file: GameFile,
    level: Annotated[str | None, Option(help="10 judges as that level advises.")] = None,
    capacity: Capacity = None,
    objective: Objective = None,
    passing: Passing = None,
    opponent: Opponent = None,
    player: Asker = None,
    as_json: AsJson = False,
) -> None:
    """What each mistake cost. Flags replace the file's fields."""
    game = _without_a_lower_level(read_document(file))
    flags = {"M": capacity, "objective": objective, "passing": passing, "level": level}
    answer = _ask_about_game(REVIEW, game, **flags, opponent=opponent, player=player)
    show(answer, as_json, wording.review)


def _without_a_lower_level(document: Any) -> Any:
    """One file serves every game command, and such a level is there for `advise`."""
    fields = document.items() if isinstance(document, dict) else ()
    levels = [value for name, value in fields if plain_name(name) == "level"]
    is_top = levels in ([TOP_LEVEL], [str(TOP_LEVEL)])
    return document if is_top else without_fields(document, ["level"])


def _ask_about_game(operation: Operation[Any, A], document: Any, **flags: Any) -> A:
    if flags.get("opponent"):
        flags["opponent"] = read_player(flags["opponent"], "--opponent")
    return ask(operation, with_flags(for_request(operation.request, document), **flags))

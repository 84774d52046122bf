"""The commands for a game that is played alone."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.cli import wording
from memory_oracle.cli.asking import (
    AsJson,
    Capacity,
    Preview,
    ask,
    drawing,
    for_request,
    local_context,
    read_document,
    show,
    with_flags,
    without_fields,
)
from memory_oracle.operations.catalog import PAR, RATE
from memory_oracle.schemas.parsing import parse
from memory_oracle.schemas.questions import ParRequest, RatedGame, RateRequest
from memory_solver.analysis.par import MAX_CARDS
from memory_solver.players.style import TOP_LEVEL


def par(
    board: Annotated[
        str, Argument(metavar="N|FILE", help="Pairs, or the REST body (- for stdin).")
    ],
    level: Annotated[str | None, Option(help="Only this level, from 0 to 10.")] = None,
    capacity: Capacity = None,
    preview: Preview = False,
    samples: Annotated[
        str | None, Option(help="Print this many games instead, one to a line.")
    ] = None,
    draw: Annotated[
        Path | None, Option(metavar="FILE", help="Also draw it, as .png or .svg.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """How many attempts a board takes, for each level. Flags replace the file's fields."""
    document = _pairs(int(board)) if board.isdecimal() else read_document(board)
    flags = {"level": level, "M": capacity, "preview": preview or None, "samples": samples}
    request = parse(ParRequest, with_flags(for_request(ParRequest, document), **flags))
    if as_json or request.samples or request.level is not None or request.m is not None:
        requests = {wording.strength(request.level, request.m): request}
    else:
        levels = range(TOP_LEVEL + 1)
        requests = {f"level {n}": request.model_copy(update={"level": n}) for n in levels}
    with local_context(quiet=len(requests) > 1) as context:
        rows = {who: PAR.run(each, context) for who, each in requests.items()}
    if draw:
        with drawing("--draw", draw):
            from memory_oracle.report.par_chart import draw_pars

            draw_pars(rows, draw)
    for_people = wording.samples if request.samples else lambda _: wording.pars(rows)
    show(next(iter(rows.values())), as_json, for_people)


def rate(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Games, or the REST body.")],
    player: Annotated[
        str | None, Option(help="Their seat in every game.", show_default="the first without a bot")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """One person's level and their luck, from their games."""
    games = [game for document in map(read_document, files) for game in _games_in(document)]
    games = [with_flags(for_request(RatedGame, game), player=player) for game in games]
    show(ask(RATE, {"games": games}), as_json, wording.rating)


def _games_in(document: Any) -> list[Any]:
    """A file holds one game, a list of games, or the REST body."""
    if isinstance(document, dict) and without_fields(document, ["games"]) != document:
        parse(RateRequest, document)
        document = next(iter(document.values())) or []
    return document if isinstance(document, list) else [document]


def _pairs(pairs: int) -> Any:
    if not 1 <= pairs <= MAX_CARDS // 2:
        message = f"{pairs} pairs is out of range; give 1 to {MAX_CARDS // 2}"
        raise Problem(ErrorCode.INVALID_REQUEST, message, "N")
    return {"size": 2 * pairs}

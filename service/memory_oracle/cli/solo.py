"""The commands for par and for ratings."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.settings import load_settings
from memory_oracle.cli import wording
from memory_oracle.cli.asking import AsJson, Capacity, Preview, drawing, local_context, show
from memory_oracle.cli.documents import ask, for_request, read_document, with_flags
from memory_oracle.operations.catalog import PAR, RATE
from memory_oracle.schemas.parsing import parse
from memory_oracle.schemas.questions import ParRequest, RatedGame, RateRequest
from memory_solver.analysis.par import MAX_CARDS
from memory_solver.errors import plain_name
from memory_solver.players.style import TOP_LEVEL

RatingFlag = Annotated[
    str | None,
    Option(
        "--rating", metavar="LEVEL,LOW,HIGH|FILE", help="A rating, or what rate --json printed."
    ),
]


def par(
    board: Annotated[
        str, Argument(metavar="N|FILE", help="Pairs, or the REST body (- for stdin).")
    ],
    level: Annotated[str | None, Option(help="Only this level, from 0 to 10.")] = None,
    capacity: Capacity = None,
    rating: RatingFlag = None,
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
    document = with_flags(for_request(ParRequest, document), **flags, rating=_read_rating(rating))
    request = parse(ParRequest, document)
    if as_json or request.samples or (request.level, request.m, request.rating) != (None,) * 3:
        requests = {wording.strength(request): request}
    else:
        levels = range(TOP_LEVEL + 1)
        requests = {f"level {n}": request.model_copy(update={"level": n}) for n in levels}
    load_settings()
    context = local_context(quiet=len(requests) > 1)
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
    rating: RatingFlag = None,
    as_json: AsJson = False,
) -> None:
    """One person's rating and their luck, after their games. Give the oldest first."""
    bodies = [_as_a_body(read_document(file)) for file in files]
    games = [game for body in bodies for game in body.get("games") or ()]
    games = [with_flags(for_request(RatedGame, game), player=player) for game in games]
    ratings = (_read_rating(rating), *(body.get("rating") for body in bodies))
    earlier = next((each for each in ratings if each is not None), None)
    show(ask(RATE, {"games": games, "rating": earlier}), as_json, wording.rating)


def _as_a_body(document: Any) -> dict[str, Any]:
    """A file holds one game, a list of games, or the REST body."""
    if isinstance(document, list):
        return {"games": document}
    fields = document.items() if isinstance(document, dict) else ()
    body = {plain_name(name): value for name, value in fields}
    if "games" not in body:
        return {"games": [document], "rating": body.get("rating")}
    parse(RateRequest, document)
    return body


def _read_rating(text: str | None) -> Any:
    if text is None or not re.fullmatch(r"[\d\s.,+-]*\d[\d\s.,]*", text):
        return text and read_document(text)
    if len(numbers := text.split(",")) != 3:
        message = "a rating is three numbers; give its level, low and high, such as 6.1,4.9,7.2"
        raise Problem(ErrorCode.INVALID_REQUEST, message, "--rating")
    return dict(zip(("level", "low", "high"), numbers, strict=True))


def _pairs(pairs: int) -> Any:
    if not 1 <= pairs <= MAX_CARDS // 2:
        message = f"{pairs} pairs is out of range; give 1 to {MAX_CARDS // 2}"
        raise Problem(ErrorCode.INVALID_REQUEST, message, "N")
    return {"size": 2 * pairs}

"""The commands about a position of plain pairs. Scripts call them often, so they import little."""

from typing import Annotated

import typer
from typer import Argument, Option

from memory_oracle.cli.asking import AsJson, Capacity, Objective, local_context, show
from memory_oracle.operations import moves
from memory_oracle.schemas.moves import MoveAnswer, MoveRequest, TableAnswer, TableRequest
from memory_oracle.schemas.parsing import parse

Pairs = Annotated[str, Argument(metavar="N", help="Pairs on the table.")]
Lead = Annotated[str | None, Option(help="For win: the mover's pairs minus the opponent's.")]


def move(
    n: Pairs,
    k: Annotated[str, Argument(metavar="K", help="Single cards in memory.")],
    capacity: Capacity = None,
    objective: Objective = None,
    lead: Lead = None,
    exact: Annotated[bool, Option("--exact", help="Add the value as a fraction.")] = False,
    as_json: AsJson = False,
) -> None:
    """The best move with N pairs on the table and K cards in memory."""
    request = {"n": n, "k": k, "M": capacity, "objective": objective, "lead": lead, "exact": exact}
    show(moves.move(parse(MoveRequest, request), local_context()), as_json, _move_in_words)


def table(
    n: Pairs,
    capacity: Capacity = None,
    objective: Objective = None,
    lead: Lead = None,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
) -> None:
    """The best move and value of every position up to N pairs."""
    if as_csv and as_json:
        raise typer.BadParameter("give --csv or --json, not both")
    request = {"n": n, "M": capacity, "objective": objective, "lead": lead}
    answer = moves.table(parse(TableRequest, request), local_context())
    show(answer, as_json, (lambda rows: rows.csv().rstrip()) if as_csv else _table_in_words)


def _move_in_words(answer: MoveAnswer) -> str:
    lines = [f"Best move: {answer.move} ({answer.name}), value {answer.value:+.10f}"]
    if answer.value_exact is not None:
        lines.append(f"Exactly {answer.value_exact}")
    lines += [answer.explanation, ""]
    lines += [f"  {each.move}  {each.name:<8} {each.value:+.10f}" for each in answer.moves]
    return "\n".join(lines)


def _table_in_words(answer: TableAnswer) -> str:
    lines = (f"{r['n']:>4} {r['k']:>4} {r['move']:>5} {r['value']:>+16.10f}" for r in answer.rows)
    return "\n".join([f"{'n':>4} {'k':>4} {'move':>5} {'value':>16}", *lines])

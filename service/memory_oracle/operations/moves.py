"""The operations `move` and `table`."""

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.operations.operation import Context
from memory_oracle.schemas.moves import (
    MoveAnswer,
    MoveRequest,
    TableAnswer,
    TableRequest,
    TableRow,
)
from memory_solver import Objective, best_move, exact_value, table_rows
from memory_solver.analysis.best_move import count_rows
from memory_solver.models.pairs.moves import Move

_NAMES = {move: move.label for move in Move}


def move(request: MoveRequest, context: Context) -> MoveAnswer:
    position = (request.n, request.k, request.m, request.objective)
    fraction = exact_value(*position, tables=context.tables) if request.exact else None
    best = best_move(*position, request.lead, tables=context.tables)
    # From plain dicts, since each model that is built alone costs a call into pydantic.
    answer = {
        "n": request.n,
        "k": request.k,
        "m": request.m,
        "objective": request.objective,
        "lead": request.lead if request.objective is Objective.WIN else None,
        "move": best.move,
        "name": _NAMES[best.move],
        "value": best.value,
        "value_exact": None if fraction is None else str(fraction),
        "explanation": best.explanation,
        "moves": [{"move": m, "name": _NAMES[m], "value": v} for m, v in best.moves.items()],
    }
    return MoveAnswer.model_validate(answer)


def table(request: TableRequest, context: Context) -> TableAnswer:
    count = count_rows(request.n, request.m, request.objective)
    if context.max_rows is not None and count > context.max_rows:
        memory = "" if request.m is None else f" -M {request.m}"
        command = f"memory-oracle table {request.n}{memory} --objective {request.objective}"
        raise Problem(
            ErrorCode.TOO_MANY_ROWS,
            f"this table has {count:,} rows and the service sends at most {context.max_rows:,}; "
            f"lower n or M, or use the command line: {command}",
            "n",
        )
    rows = table_rows(request.n, request.m, request.objective, request.lead, tables=context.tables)
    return TableAnswer.model_construct(
        rows=[TableRow(n=n, k=k, move=move, value=value) for n, k, move, value in rows]
    )

"""Turns whatever went wrong into a Problem."""

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.logs import log
from memory_oracle.storage.store import StoreUnavailable
from memory_solver import GameFinished, IllegalFlip, InputError, SetupError
from memory_solver.errors import TooMuchWork

_CODES: dict[type[InputError], ErrorCode] = {
    SetupError: ErrorCode.INVALID_SETUP,
    IllegalFlip: ErrorCode.ILLEGAL_FLIP,
    GameFinished: ErrorCode.GAME_FINISHED,
    TooMuchWork: ErrorCode.TOO_LARGE,
}


def as_problem(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, InputError):
        code = _CODES.get(type(error), ErrorCode.INVALID_REQUEST)
        return Problem(code, error.message, error.field)
    if isinstance(error, StoreUnavailable):
        cure = "" if ";" in str(error) else "; try again shortly"
        return Problem(ErrorCode.STORE_UNAVAILABLE, f"{error}{cure}")
    log.error("a request failed unexpectedly", exc_info=error)
    return Problem(ErrorCode.INTERNAL, "the service has a bug; its log has the details")

"""Compiles inner loops with numba. It costs 120 MiB, so import this only where solving happens."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Keeps the machine code beside the .pyc files, and lets other threads run meanwhile.

    numba notices changes to the function's own file only: compiled code must not call into another.
    """
    try:
        return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # There is nowhere to keep it.
        return cast(F, numba.njit(nogil=True, error_model="numpy")(function))

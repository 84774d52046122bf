"""Compiles inner loops with numba. It costs over 100 MiB, so import this only when it is needed."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Keeps the machine code beside the .pyc files, and lets other threads run meanwhile.

    numba notices changes to the function's own file only: compiled code must not call into another.
    """
    try:
        return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # There is nowhere to keep it.
        return cast(F, numba.njit(nogil=True, error_model="numpy")(function))


def compiled_with_its_module(function: F) -> F:
    """Compiles a function of a plain Python module, with those of that module that it calls.

    They get no entry from Python of their own, which halves the time that compiling takes.
    """
    for each in function.__globals__.values():
        if inspect.isfunction(each) and each.__module__ == function.__module__:
            register_jitable(error_model="numpy", forceinline=True)(each)
    return compiled(function)

"""Compiles inner loops with numba. It costs over 100 MiB, so import this only when it is needed."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def compiled(function: F) -> F:
    """Keeps the machine code on disk, and lets other threads run meanwhile. Call it from Python.

    numba notices changes to the function's own file only: compiled code must not call into another.
    """
    machine_code = _jit(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal machine_code
        try:
            return machine_code(*arguments)
        except Exception:
            # If it has the code by now, then only writing it failed. If not, a file is damaged.
            if tuple(map(numba.typeof, arguments)) not in machine_code.signatures:
                machine_code = _jit(function, afresh=True)
        with suppress(OSError):
            return machine_code(*arguments)
        return machine_code(*arguments)

    return cast(F, call)


def _jit(function: Callable[..., Any], *, afresh: bool = False) -> Any:
    try:
        dispatcher = numba.njit(cache=True, **_OPTIONS)(function)
        if afresh:
            dispatcher.recompile()  # Nothing is compiled yet, so this only drops what is on disk.
    except (RuntimeError, OSError):  # There is nowhere to keep it.
        return numba.njit(**_OPTIONS)(function)
    return dispatcher


def compiled_with_its_module(function: F) -> F:
    """Compiles a function of a plain Python module, with those of that module that it calls.

    They get no entry from Python of their own, which halves the time that compiling takes.
    """
    for each in function.__globals__.values():
        if inspect.isfunction(each) and each.__module__ == function.__module__:
            register_jitable(error_model="numpy", forceinline=True)(each)
    return compiled(function)

"""A table as bytes: its arrays in numpy's .npy format, and never a pickle. A par is JSON."""

import io
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from memory_solver import Par
from memory_solver.models.spec import Spec, Table, TableSpec

FORMAT = 2
"""It is part of the name, so that two releases can share a store."""

_PAR = TypeAdapter(Par)


def table_name(spec: Spec[Any]) -> str:
    return f"table/{FORMAT}/{spec.name}"


def encode_table(result: Table[Any] | Par) -> bytes:
    if isinstance(result, Par):
        return _PAR.dump_json(result)
    buffer = io.BytesIO()
    for array in result.arrays:
        np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def decode_table(spec: Spec[Any], payload: bytes) -> Any:
    """Raises ValueError unless this is the spec's result, laid out as this version lays it out."""
    if not isinstance(spec, TableSpec):
        return _PAR.validate_json(payload)
    buffer = io.BytesIO(payload)
    try:
        table = Table(spec, *(np.lib.format.read_array(buffer) for _ in range(3)))
    except Exception as error:  # numpy's header parser raises many kinds.
        raise ValueError(f"it holds no arrays: {error}") from None
    if table.values.dtype != np.float64 or not spec.fits(table):
        raise ValueError("its arrays have another layout")
    return table

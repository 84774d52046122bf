"""A table as bytes: its arrays one after another, each in numpy's .npy format. Never a pickle."""

import io

import numpy as np

from memory_solver.analysis.solvers import SOLVERS
from memory_solver.models.tables import Table, TableSpec

FORMAT = 2
"""It is part of the name, so that two releases can share a store."""


def table_name(spec: TableSpec) -> str:
    return f"table/{FORMAT}/{spec.name}"


def encode_table(table: Table) -> bytes:
    buffer = io.BytesIO()
    for array in table.arrays:
        np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def decode_table(spec: TableSpec, payload: bytes) -> Table:
    """Raises ValueError unless this is such a table, laid out as this version lays it out."""
    buffer = io.BytesIO(payload)
    try:
        table = Table(spec, *(np.lib.format.read_array(buffer) for _ in range(3)))
    except Exception as error:  # numpy's header parser raises many kinds.
        raise ValueError(f"it holds no arrays: {error}") from None
    if table.values.dtype != np.float64 or not SOLVERS[spec.model].well_formed(table):
        raise ValueError("its arrays have another layout")
    return table

"""A table as bytes: its values, then its details, each in numpy's .npy format. Never a pickle."""

import io

import numpy as np

from memory_solver.models.registry import MODELS
from memory_solver.models.tables import Table, TableSpec


def table_name(spec: TableSpec) -> str:
    return f"table/{spec.name}"


def encode_table(table: Table) -> bytes:
    buffer = io.BytesIO()
    for array in (table.values, table.details):
        np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def decode_table(spec: TableSpec, payload: bytes) -> Table:
    """Raises ValueError unless this is such a table, laid out as this version lays it out."""
    buffer = io.BytesIO(payload)
    try:
        table = Table(spec, *(np.lib.format.read_array(buffer) for _ in range(2)))
    except Exception as error:  # numpy's header parser raises many kinds.
        raise ValueError(f"it holds no arrays: {error}") from None
    if table.values.dtype != np.float64 or not MODELS[spec.model].well_formed(table):
        raise ValueError("its arrays have another layout")
    return table

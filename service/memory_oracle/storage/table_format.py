"""A table as bytes: its values, then its moves, each in numpy's .npy format. Never a pickle."""

import io

import numpy as np

from memory_solver.tables import Table, TableSpec


def table_name(spec: TableSpec) -> str:
    return f"table/{spec.name}"


def encode_table(table: Table) -> bytes:
    buffer = io.BytesIO()
    for array in (table.values, table.moves):
        np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def decode_table(spec: TableSpec, payload: bytes) -> Table:
    buffer = io.BytesIO(payload)
    values = np.load(buffer, allow_pickle=False)
    return Table(spec, values, np.load(buffer, allow_pickle=False))

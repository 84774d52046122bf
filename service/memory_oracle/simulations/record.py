"""A simulation as it is stored: the API's answer, and the number of its format.

A new optional field needs no change here. A release that does not know a request's field refuses
the record as a newer one's. If a field is renamed or changes its meaning, raise FORMAT and convert
the older records in `decode_record`; the samples in tests/data/stored must still open.
"""

from pydantic import BaseModel, Field

from memory_oracle.schemas.simulations import Simulation

FORMAT = 4
"""The earlier formats have the same layout, with fewer fields."""


class _Record(BaseModel):
    format: int = Field(ge=1, le=FORMAT)
    simulation: Simulation


def encode_record(simulation: Simulation) -> bytes:
    return _Record(format=FORMAT, simulation=simulation).model_dump_json().encode()


def decode_record(payload: bytes) -> Simulation:
    """Raises ValueError for a format or a field that this release does not know."""
    return _Record.model_validate_json(payload).simulation

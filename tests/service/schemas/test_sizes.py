import json

import pytest

from memory_oracle.operations.work import QUICK_STEPS
from memory_oracle.schemas.sizes import steps_to_read_json


@pytest.mark.parametrize("escaped", [False, True])
def test_text_that_is_slow_to_normalise_is_not_small(escaped):
    def is_small(board):
        body = json.dumps({"board": board}, ensure_ascii=escaped).encode()
        return steps_to_read_json(body) <= QUICK_STEPS

    assert is_small(["🦊"] * 52)
    assert not is_small(["a" + "\u0301" * 125 + "\u0316" * 125] * 8)

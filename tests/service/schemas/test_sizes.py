import json

import pytest

from memory_oracle.schemas.sizes import is_small_json


@pytest.mark.parametrize("escaped", [False, True])
def test_text_that_is_slow_to_normalise_is_not_small(escaped):
    def body(board):
        return json.dumps({"board": board}, ensure_ascii=escaped).encode()

    assert is_small_json(body(["🦊"] * 52))
    assert not is_small_json(body(["a" + "\u0301" * 125 + "\u0316" * 125] * 8))

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.operations.outcomes import CountedRequest
from memory_solver import InputError


class Body:
    pass


def test_a_bug_is_reported_without_its_details():
    with pytest.raises(Problem) as refusal, CountedRequest("rest", "move"):
        raise KeyError("internals")
    assert refusal.value.code is ErrorCode.INTERNAL
    assert "internals" not in refusal.value.detail


@pytest.mark.parametrize(
    "error", [lambda: Problem(ErrorCode.TOO_LARGE, ""), lambda: InputError("", "")]
)
def test_a_refused_body_is_freed_without_the_cycle_collector(error):
    def refuse(_):
        raise error()

    def in_a_lane(body):
        with ThreadPoolExecutor() as lane:
            future = lane.submit(refuse, body)
        future.result()

    def handle():
        body = Body()
        with suppress(Problem), CountedRequest("rest", "validate"):
            in_a_lane(body)
        return weakref.ref(body)

    gc.disable()
    try:
        assert handle()() is None
    finally:
        gc.enable()

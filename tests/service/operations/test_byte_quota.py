import pytest

from memory_oracle.base.errors import Problem
from memory_oracle.operations.byte_quota import FOR_LARGE_REQUESTS, ByteQuota, Reservation


def test_any_request_may_wait_on_an_idle_server_but_only_a_few_such():
    quota = ByteQuota()
    waiting = [Reservation(quota) for _ in range(3)]
    for each in waiting[:2]:
        each.wait(4 * FOR_LARGE_REQUESTS)
    with pytest.raises(Problem, match="large requests"):
        waiting[2].wait(4 * FOR_LARGE_REQUESTS)
    for each in waiting:
        each.release()
    assert quota.used == 0

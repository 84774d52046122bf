import weakref

import pytest

from memory_oracle.operations.pausable import Pausable, pause


def finished(function):
    call = Pausable(function)
    assert call.resume() is None
    return call.result


def test_calls_that_pause_fail_or_are_dropped_do_not_disturb_each_other():
    first, second = (Pausable(lambda: pause("why")) for _ in range(2))
    assert first.resume() == second.resume() == "why"
    with pytest.raises(ZeroDivisionError):
        finished(lambda: 1 / 0)
    second.drop()
    assert finished(lambda: 3) == 3
    assert (first.resume("reply"), first.result) == (None, "reply")

    later = Pausable(lambda: pause("why"))
    later.resume()
    first.drop()
    assert (later.resume("reply"), later.result) == (None, "reply")


def test_nothing_of_a_finished_call_is_kept():
    result = weakref.ref(finished(set))
    assert result() is None

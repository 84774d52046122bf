from concurrent.futures import CancelledError

import pytest

from memory_oracle.operations.games import REVIEW
from memory_oracle.operations.runner import Call
from memory_solver import Game, review


def test_a_running_review_stops_once_it_is_abandoned():
    call = Call(REVIEW, dict, str)

    def checkpoint():
        call.abandoned = call.decisions == 5
        call.checkpoint()

    with pytest.raises(CancelledError):
        review(Game(board=list("abab"), flips=[0, 1] * 100), checkpoint=checkpoint)
    assert call.decisions == 5

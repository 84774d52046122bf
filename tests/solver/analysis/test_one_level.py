"""A level from games alone holds after a preview and against others, for people who are no bots."""

import pytest

from tests.support.memories import BOARDS, KINDS, carried_over
from tests.support.samples import sample

GAMES = sample(100, 300)
ERROR = 2 / GAMES**0.5
"""Two standard errors of a share, for each standard deviation of one game."""


@pytest.mark.parametrize("board", sample(["12 pairs"], BOARDS))
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.many_games
def test_a_level_carries_over(kind, board):
    found = carried_over(kind, board, GAMES)
    # Five fixed slots are the known gap: they hold less of a large preview than their level does.
    # And against three on triples they score 33%.
    most_cut, most_off, spread = (
        (0.16, 0.55, 0.09) if kind == "holds 5 cards" else (0.12, 0.5, 0.07)
    )
    assert found.cut_after_a_preview <= most_cut + 0.35 * ERROR
    assert found.scores[:2] == pytest.approx([0.5, 0.5], abs=0.1 + 0.5 * ERROR)
    assert found.scores[2] == pytest.approx(0.25, abs=spread + 0.45 * ERROR)
    assert max(map(abs, found.read_off)) <= most_off + ERROR

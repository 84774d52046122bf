import math
from fractions import Fraction

import pytest

from memory_solver import Move, Objective, best_move, exact_value, table_rows
from tests.support.reference import COMPUTED, PUBLISHED
from tests.support.search import Search, lay_out

WIN, SOLO = Objective.WIN, Objective.SOLO


@pytest.mark.parametrize("case", COMPUTED["win"], ids=str)
def test_reference_values_to_win(case):
    best = best_move(case["n"], case["k"], case["M"], WIN, case["lead"])
    expected = {Move(int(move)): value for move, value in case["moves"].items()}
    assert best.moves == pytest.approx(expected, abs=1e-10)
    assert list(best.moves) == sorted(expected, key=expected.get, reverse=True)


@pytest.mark.parametrize("capacity", [0, 1, 2, 3, 7])
@pytest.mark.parametrize("lead", [-3, 0, 1])
def test_the_closed_form_solves_the_equations_of_a_full_memory(capacity, lead):
    for n in range(max(capacity, 1), 101):
        best = best_move(n, capacity, capacity, WIN, lead)
        assert max(best.moves.values()) == pytest.approx(best.value, abs=1e-12)


@pytest.mark.parametrize("lead", [13, -13, 10**6])
def test_a_decided_game_is_played_for_margin(lead):
    decided = list(table_rows(12, 7, WIN, lead))
    assert [row.move for row in decided] == [row.move for row in table_rows(12, 7)]
    assert [row.value for row in decided] == pytest.approx([math.copysign(1, lead)] * len(decided))


@pytest.mark.parametrize(("capacity", "gap"), [(None, 0), (0, 0), (2, 0.0273), (3, 0.0082)])
def test_the_gap_to_a_search_over_every_legal_flip(capacity, gap):
    search = Search(capacity, "win")
    gaps = [
        abs(search.value(lay_out([(1, 2)] * k, [2] * (n - k), lead)) - value)
        for lead in range(-2, 3)
        for n, k, _, value in table_rows(5, capacity, WIN, lead)
    ]
    assert max(gaps) == pytest.approx(gap, abs=1e-9 if gap == 0 else 1e-4)


@pytest.mark.parametrize("case", COMPUTED["solo"], ids=str)
def test_reference_values_alone(case):
    best = best_move(case["n"], case["k"], case["M"], SOLO)
    assert best.moves == {Move.TWO_NEW: pytest.approx(case["value"], abs=1e-9)}
    assert best.value == pytest.approx(case["value"], abs=1e-9)


def test_published_values_alone():
    for n, attempts in PUBLISHED["solo_attempts_perfect_recall"].items():
        assert exact_value(int(n), 0, None, SOLO) == Fraction(attempts)
    limit = (3 - 2 * math.log(2)) * 1000 + 7 / 8 - 2 * math.log(2)
    assert best_move(1000, 0, None, SOLO).value == pytest.approx(limit, abs=1e-3)

from fractions import Fraction

import pytest

from memory_solver import InputError, Move, best_move, exact_value, table_rows
from memory_solver.analysis.best_move import count_rows
from tests.support.reference import COMPUTED, PUBLISHED
from tests.support.search import Search, lay_out


@pytest.mark.parametrize(
    ("capacity", "table"), [(None, "perfect_recall_moves_by_n_then_k"), (7, "M7_moves_by_n_then_k")]
)
def test_published_moves(capacity, table):
    for n, moves in PUBLISHED[table].items():
        found = "".join(str(best_move(int(n), k, capacity).move) for k in range(len(moves)))
        assert found == moves, n


@pytest.mark.parametrize("row", PUBLISHED["starting_values_to_3_places"], ids=lambda r: r["M"])
def test_published_starting_values(row):
    found = {n: round(best_move(int(n), 0, row["M"]).value, 3) for n in row["by_n"]}
    assert found == row["by_n"]


@pytest.mark.parametrize("case", COMPUTED["margin"], ids=str)
def test_every_allowed_move_has_its_reference_value(case):
    best = best_move(case["n"], case["k"], case["M"])
    expected = {Move(int(move)): value for move, value in case["moves"].items()}
    assert best.moves == pytest.approx(expected, abs=1e-11)
    assert best.value == pytest.approx(max(expected.values()), abs=1e-11)


def test_exact_starting_values():
    for n, value in COMPUTED["margin_exact_perfect_recall_k0"].items():
        assert exact_value(int(n), 0) == Fraction(value)


@pytest.mark.parametrize("capacity", [0, 1, 2, 7, None])
def test_floats_agree_with_fractions_at_the_limit(capacity):
    for k in range(0, 201 if capacity is None else capacity + 1):
        exact = exact_value(200, k, capacity)
        assert best_move(200, k, capacity).value == pytest.approx(float(exact), abs=1e-12)


@pytest.mark.parametrize("capacity", [0, 1, 2, 3, 4, None])
def test_a_search_over_every_legal_flip_agrees(capacity):
    search = Search(capacity)
    for n, k, _, value in table_rows(5, capacity):
        found = search.value(lay_out([(1, 2)] * k, [2] * (n - k)))
        assert found == pytest.approx(value, abs=1e-10), (n, k)


@pytest.mark.parametrize("capacity", [0, 1, 2, 7, 40, None])
def test_a_table_agrees_with_single_answers_whose_moves_are_best_first(capacity):
    rows = list(table_rows(70, capacity))
    assert len(rows) == count_rows(70, capacity)
    for n, k, move, value in rows:
        best = best_move(n, k, capacity)
        assert (best.move, best.value) == (move, value)
        assert next(iter(best.moves)) == move
        values = list(best.moves.values())
        assert values == pytest.approx(sorted(values, reverse=True), abs=2e-12)
        assert values[0] == pytest.approx(value, abs=2e-12)


def test_the_largest_board():
    assert best_move(1000, 1000).value == 1000
    assert best_move(1000, 0, 1000) == best_move(1000, 0)


@pytest.mark.parametrize(
    ("position", "field"),
    [
        ((0, 0), "n"),
        ((1001, 0), "n"),
        ((3, 4), "k"),
        ((9, -1), "k"),
        ((9, 8, 7), "k"),
        ((9, 0, -1), "M"),
        ((9, 0, 7, "fun"), "objective"),
    ],
)
def test_a_position_that_cannot_be_names_its_field(position, field):
    with pytest.raises(InputError) as refusal:
        best_move(*position)
    assert refusal.value.field == field

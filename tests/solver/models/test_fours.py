import itertools
import json
import random

import pytest

from memory_solver import Basis, Game, Objective, Reason, advise, best_move
from memory_solver.models.fours.layout import row
from memory_solver.models.fours.model import FoursSpec
from memory_solver.models.knowledge import slot_of
from memory_solver.models.objective import lead_column
from memory_solver.models.registry import solved
from tests.support.play import game_at
from tests.support.reference import COMPUTED, DATA
from tests.support.samples import sample
from tests.support.search import Search, lay_out

SLOTS = [(1, 4), (2, 4), (1, 2)]


def table_value(slots, fours, twos, capacity, objective="margin", lead=0):
    spec = FoursSpec(Objective(objective), 13 if capacity is None else capacity)
    at = row(spec.capacity, fours, twos, bytes(slot_of(*slot) for slot in slots))
    return solved(spec).values[at, lead_column(spec.largest_lead, lead)]


@pytest.mark.parametrize("case", COMPUTED["four_of_a_kind"], ids=str)
def test_reference_values_in_the_table_and_in_advice(case):
    slots = [tuple(map(int, slot.split("/"))) for slot in case["memory"]]
    fours, twos, objective = case["unseen_fours"], case["unseen_twos"], case["objective"]
    expected = pytest.approx(case["value"], abs=1e-9)
    assert table_value(slots, fours, twos, case["M"], objective, case["lead"]) == expected
    advice = advise(game_at(slots, [4] * fours + [2] * twos, case["lead"]), case["M"], objective)
    assert (advice.value, advice.basis) == (expected, Basis.SOLVED)


def test_par_alone():
    pars = json.loads((DATA / "replies_and_par.json").read_text())
    for ranks, par in pars["solo_four_of_a_kind_perfect_recall"].items():
        game = Game(match="rank", size=4 * int(ranks.split()[0]), players=1)
        assert advise(game).value == pytest.approx(par, abs=1e-8)


def test_a_known_pair_is_held_back_where_that_wins_more():
    advice = advise(game_at([(2, 4), (1, 2)]))
    assert (advice.reason, advice.candidates) == (Reason.NEW_CARD, [2, 3, 5])
    assert advice.explanation.startswith("Leave the pair")


@pytest.mark.parametrize("objective", ["margin", "win", "solo"])
@pytest.mark.parametrize("capacity", [0, 1, 2, 4, None])
def test_the_compiled_rules_agree_with_the_pair_solver_and_with_the_advisor(capacity, objective):
    rng = random.Random(1)
    for _ in range(sample(50, 100)):
        lead = rng.randint(-3, 3) * (objective == "win")
        size = rng.randint(0, 12 if capacity is None else capacity)
        n = rng.randint(size + 1, 13)
        expected = best_move(n, size, capacity, objective, lead).value
        found = table_value([(1, 2)] * size, 0, n - size, capacity, objective, lead)
        assert found == pytest.approx(expected, abs=1e-9)

        slots, fours = rng.choices(SLOTS, k=size), rng.randint(1, n - size)
        game = game_at(
            slots, [4] * fours + [2] * (n - size - fours), lead, players=1 + (objective != "solo")
        )
        found = table_value(slots, fours, n - size - fours, capacity, objective, lead)
        assert found == pytest.approx(advise(game, capacity, objective).value, abs=1e-9)


def small_positions(capacity, keys=4, cards=12):
    for size in range(min(keys, keys if capacity is None else capacity) + 1):
        for slots in itertools.product(SLOTS, repeat=size):
            for fours, twos in itertools.product(range(keys - size + 1), repeat=2):
                left = sum(left for _, left in slots) + 4 * fours + 2 * twos
                if size + fours + twos <= keys and 0 < left <= cards:
                    yield slots, fours, twos


@pytest.mark.parametrize(
    ("capacity", "objective", "gap"),
    [
        (None, "margin", 0),
        (None, "win", 0),
        (0, "margin", 0),
        (1, "margin", 0),
        (2, "margin", 0.0593),
        (3, "margin", 0.0331),
    ],
)
def test_the_gap_to_a_search_over_every_legal_flip(capacity, objective, gap):
    search = Search(capacity, objective)
    gaps = [
        abs(
            search.value(lay_out(slots, [4] * fours + [2] * twos))
            - table_value(slots, fours, twos, capacity, objective)
        )
        for slots, fours, twos in small_positions(capacity)
    ]
    assert max(gaps) == pytest.approx(gap, abs=1e-9 if gap == 0 else 1e-4)

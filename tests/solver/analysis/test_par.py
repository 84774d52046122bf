import random
import statistics
from dataclasses import fields, replace

import pytest

from memory_solver import Bot, Game, InputError, Rules, Show, advise, best_move, forecast, par, play
from memory_solver.analysis.par_spec import ParSpec
from memory_solver.game.replay import set_up_of
from memory_solver.game.setup import SetUp
from memory_solver.players.style import Style
from tests.support.mixes import Mix
from tests.support.reference import EVERY_RULE, PACK
from tests.support.samples import sample


@pytest.mark.parametrize(
    "case", EVERY_RULE["chance_of_finishing_within"], ids=lambda c: str(c["pairs"])
)
def test_reference_chances(case):
    found = par(Game(size=2 * case["pairs"]))
    within = dict(found.within)
    assert (found.basis, found.games, found.unfinished) == ("solved", None, 0)
    assert (min(within), found.within[-1].chance) == (case["pairs"], 1)
    for attempts, chance in case["attempts"].items():
        assert within[int(attempts)] == pytest.approx(chance, rel=1e-7)
    for percent, attempts in found.percentiles:
        assert within.get(attempts - 1, 0) < percent / 100 <= within[attempts]


@pytest.mark.parametrize("case", EVERY_RULE["levels_alone_from_6000_games"], ids=str)
def test_reference_levels(case):
    found = par(Game(size=2 * case["pairs"]), level=case["level"])
    # The reference is rounded, and from 6,000 games.
    assert found.mean == pytest.approx(case["mean"], abs=0.05 + 3 * found.ci95)
    percentiles = dict(found.percentiles)
    assert (percentiles[50], percentiles[80]) == pytest.approx(
        (case["median"], case["percentile_80"]), abs=1
    )
    assert (found.basis, found.games) == ("simulated", 20_000)


def test_the_exact_mean_is_the_value_of_advice_under_any_rules():
    for seed in range(sample(24, 40)):
        game = replace(Mix(seed).game, players=1, levels=None)
        assert par(game).mean == pytest.approx(advise(game).value, abs=1e-9), seed


@pytest.mark.parametrize(
    ("rules", "player", "preview"),
    [
        ({"board": list("abcabcabc"), "group_size": 3}, {}, False),
        ({"board": list("aaaabbbbcc")}, {}, False),
        ({"board": list("abcdabcd")}, {"capacity": 2}, True),
        ({"board": list("abcdabcd"), "extra_turn": False}, {"level": 6}, True),
        ({"board": list("abcxabc"), "duds": ["x"]}, {"capacity": 2}, False),
    ],
    ids=str,
)
def test_real_games_take_as_many_attempts_as_par_says(rules, player, preview):
    rng, game, lengths = random.Random(1), Game(**rules, players=1), []
    for seed in range(400):
        dealt = replace(
            game, board=rng.sample(game.board, len(game.board)), flips=[Show()] * preview
        )
        lengths.append(len(play(dealt, [Bot(0, **player)], seed=seed).verdict.attempts))
    found = par(game, **player, preview=preview)
    assert statistics.mean(lengths) == pytest.approx(
        found.mean, abs=4 * statistics.stdev(lengths) / 20
    )
    for attempts, chance in found.within:
        assert sum(n <= attempts for n in lengths) / 400 == pytest.approx(chance, abs=0.08)


@pytest.mark.parametrize("capacity", [0, 1, 3, 7])
def test_a_bounded_memory_on_pairs_has_the_solvers_mean(capacity):
    found = par(Game(size=24), capacity)
    assert found.mean == pytest.approx(
        best_move(12, 0, capacity, "solo").value, abs=1.5 * found.ci95
    )


def test_faces_their_order_and_the_players_do_not_matter():
    questions = [
        (Game(size=16), Style.of(9)),
        (Game(board=list("abcdefgh") * 2, players=5, turn_all=True), Style.of(9.5)),
        (Game(board=[None, *PACK[:16]], match="rank_color"), Style.of(9.0)),
    ]
    assert (
        len({ParSpec.of(set_up_of(game, preview=False), style) for game, style in questions}) == 1
    )
    assert par(Game(size=16), 8) == par(Game(size=16), level=10) == par(Game(size=16))


def test_a_perfect_memory_needs_one_attempt_a_group_after_a_preview():
    found = par(Game(size=200, sides=[0, 1] * 100), preview=True)
    assert (found.mean, found.within, found.basis) == (100, [(100, 1)], "solved")


def test_a_level_that_never_finishes_is_cut_off():
    found = par(Game(size=52, group_size=4), level=0)
    assert (found.unfinished, found.within, found.mean) == (1, [], None)
    assert {attempts for _, attempts in found.percentiles} == {None}
    assert {each[1:] for each in found.stars} == {(None, None)}


def test_a_mean_that_the_cap_cut_short_is_none():
    short, whole = (par(Game(size=24, group_size=4), level=level) for level in (1, 4))
    assert (short.mean, short.ci95, short.percentiles[3].attempts > 1000) == (None, None, True)
    assert whole.mean == pytest.approx(
        forecast(Game(size=24, group_size=4, players=1, levels=[4])).attempts.mean, rel=0.05
    )


def test_a_long_distribution_is_thinned():
    within = par(Game(size=60), level=0).within
    assert (len(within), within[-1].chance) == (500, 1)
    assert within == sorted(set(within))


@pytest.mark.parametrize(
    ("game", "options", "field"),
    [
        (Game(size=202), {}, "size"),
        (Game(size=4, flips=[0]), {}, "flips"),
        (Game(size=4), {"level": 3, "capacity": 2}, "level"),
        (Game(size=5), {}, "size"),
    ],
)
def test_refusals(game, options, field):
    with pytest.raises(InputError) as refusal:
        par(game, **options)
    assert refusal.value.field == field


def test_a_set_up_has_every_rule_that_changes_a_game():
    in_other_forms = {"match", "packs", "jokers", "reveal_ms", "players"}
    assert {field.name for field in fields(Rules)} - set(SetUp._fields) == in_other_forms


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize("level", [0, 4, 7, 9, 10])
@pytest.mark.parametrize("size", [2, 6, 16])
def test_every_grade_of_stars_has_room(size, level, preview):
    found = par(Game(size=size), level=level, preview=preview)
    percentiles, (three, two, one) = dict(found.percentiles), found.stars
    assert [each.stars for each in found.stars] == [3, 2, 1]
    assert three.attempts == percentiles[30]
    assert two.attempts == max(percentiles[70], three.attempts + 1)
    assert one.attempts == max(percentiles[95], two.attempts + 1)
    for each in found.stars:
        assert each.chance == dict(found.within).get(each.attempts, 1)

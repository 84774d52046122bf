"""A rating that an app keeps, and sends back with each question."""

import random
from dataclasses import asdict, replace

import numpy as np
import pytest

from memory_solver import (
    Bot,
    End,
    Game,
    InputError,
    Rating,
    Skip,
    Snapshot,
    advise,
    forecast,
    par,
    play,
    rate,
    review,
    validate,
)
from memory_solver.analysis.par_spec import ParSpec
from memory_solver.models.registry import solved
from tests.support.calibration import Case, bands
from tests.support.careers import any_game, career, cut_by_snapshots, second_game
from tests.support.habits import HABITS, Person, game_of
from tests.support.people import DECKS, PAIRS, played, totals
from tests.support.samples import sample

ADULT = Rating(6, 5.3, 6.7)


def numbers(rating):
    return rating.level, rating.low, rating.high


def count(pairs, attempts, **rules):
    return Game(size=pairs * rules.get("group_size", 2), players=1, attempts=attempts, **rules)


def test_a_steady_player_is_found_and_a_learner_is_followed():
    found = [career(seed) for seed in range(sample(30, 100))]
    assert np.mean([abs(steady.level - level) for level, steady, _ in found]) < 0.35
    assert np.mean([steady.low <= level <= steady.high for level, steady, _ in found]) >= 0.85
    assert np.mean([abs(later.level - level - 2) for level, _, later in found]) < 0.5


@pytest.mark.many_games
def test_after_one_game_the_limit_and_the_chances_allow_for_the_doubt():
    cut, *kinds = zip(*map(second_game, range(sample(400, 1500))), strict=True)
    assert np.mean(cut) <= 0.08
    for kind in kinds:
        for chance, came, games in bands([Case(*each, 0, 0, 0, 0) for each in kind]):
            assert abs(came - chance) < 0.07 + 2 * (chance * (1 - chance) / games) ** 0.5


def test_games_give_the_same_rating_together_as_one_by_one():
    rng, rating = random.Random(1), ADULT
    games = [any_game(4, rng, habit=habit) for habit in HABITS]
    for game in games:
        rating = rate([game], rating=rating)
    assert numbers(rating) == numbers(rate(games, rating=ADULT))
    assert numbers(rate([], rating=ADULT)) == numbers(ADULT)


def test_uneven_games_do_not_empty_the_answer():
    games = [count(6, 9), count(8, 36), count(8, 17), count(6, 14, group_size=3)]
    widths = [found.high - found.low for found in (rate(games[:n]) for n in (1, 3, 4))]
    assert widths == sorted(widths, reverse=True)
    assert widths[-1] < 3


def test_one_dreadful_game_does_not_undo_a_rating():
    assert 5 < rate([count(10, 5000)], rating=ADULT).level < 5.8


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize("name", DECKS)
def test_a_count_says_what_the_flips_of_a_game_alone_do(name, preview):
    game = played(DECKS[name], [5], 1, preview=preview)
    bare = replace(game, flips=(), preview=preview, attempts=len(validate(game).attempts))
    assert numbers(rate([bare])) == numbers(rate([game]))


def test_a_count_adds_nothing_to_luck_and_says_so():
    found = rate([count(8, 11), count(8, 11)])
    assert (found.luck, found.games_left_out_of_luck) == (1, 2)
    assert found.low > found.games[0].low
    game = found.games[1]
    assert (game.left_out_of_luck, game.attempts, game.pairs_left) == ("count_only", 11, 0)
    assert game.finished
    assert rate([count(1, 1)]).level is None


def test_a_count_of_a_game_that_the_lowest_levels_never_finish():
    found = rate([count(40, 4000, group_size=4)])
    expected = par(Game(size=160, group_size=4), level=found.level).mean
    assert expected == pytest.approx(4000, rel=0.3)


@pytest.mark.parametrize("earlier", [None, ADULT])
@pytest.mark.parametrize("others", [[], [5]])
def test_rate_and_forecast_give_a_person_one_rating(others, earlier):
    for seed in range(10):
        whole = played(PAIRS, [4 + seed / 2, *others], seed, with_bots=True)
        for flips in (whole.flips, whole.flips[:20], [*whole.flips[:20], End()]):
            game = replace(whole, flips=flips, ratings=[earlier, *[None] * len(others)])
            found = forecast(game)
            if found.levels[0] is not None:
                assert numbers(rate([game])) == numbers(found.ratings[0]), seed
                assert rate([game]) == rate([replace(game, ratings=None)], rating=earlier)


def test_a_forecast_goes_by_the_rating_and_a_level_is_a_rating_without_doubt():
    def chance(**person):
        return forecast(Game(size=24, bots=[Bot(1, 5)], **person)).wins[0]

    certain = chance(levels=[7, None])
    assert chance(ratings=[Rating(7, 7, 7), None]) == pytest.approx(certain, abs=0.04)
    assert 0.6 < chance(ratings=[Rating(7, 3, 9), None]) < certain - 0.08
    assert chance(ratings=[Rating(), Rating()]) == chance(ratings=[None, None]) == chance()
    found = forecast(Game(size=24, players=3, bots=[Bot(1, 5)], levels=[None, None, 3]))
    assert (found.ratings, found.levels) == ([Rating(5.2, 1.1, 8.5), None, None], [None, 5, 3])


def test_a_review_goes_by_the_rating():
    game = Game(board=list("abcdefgh") * 2, flips=[0, 1], bots=[Bot(1, 5)])
    weak, strong = (
        review(replace(game, ratings=[Rating(n, n - 0.5, n + 0.5), None])).forecasts[0].wins[0]
        for n in (2, 8)
    )
    assert weak < 0.2 < 0.8 < strong


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.many_games
def test_a_snapshot_with_its_ratings_forecasts_as_the_whole_game(preview):
    deck = PAIRS | {"preview": preview}
    games = [Game(**game_of(Person, 2 + n % 7, deck, n, 3 + n % 5)) for n in range(sample(20, 60))]
    assert max(abs(off) for game in games for off in cut_by_snapshots(game, 20)) <= 0.05
    # Cut after every attempt, the small errors add up.
    offs = np.abs([off for game in games for off in cut_by_snapshots(game, 2)])
    assert (offs.mean() < 0.015, np.mean(offs > 0.05) < 0.07) == (True, True)


def test_the_par_of_a_rating_is_no_job_and_allows_for_the_doubt():
    def tables(spec):
        assert not isinstance(spec, ParSpec)
        return solved(spec)

    def limit(rating, **more):
        return par(Game(size=16, **more), rating=rating, tables=tables).stars[-1].attempts

    for preview in (False, True):
        certain = par(Game(size=16), level=6, preview=preview).stars[-1].attempts
        assert limit(Rating(6, 6, 6), preview=preview) == pytest.approx(certain, abs=1)
    assert limit(Rating(6, 6, 6)) + 5 < limit(Rating(6, 3.5, 8)) < limit(Rating())
    games = par(Game(size=16), rating=ADULT, samples=50).samples
    assert [game.count("+") for game in games] == [8] * 50


def test_the_whole_answer_of_rate_will_do_as_a_rating():
    for answer in (rate([count(8, 19)]), rate([])):
        plain = Rating(*numbers(answer))
        for given in (answer, asdict(answer), asdict(plain)):
            assert par(Game(size=8), rating=given) == par(Game(size=8), rating=plain)
            assert totals(rate([count(8, 15)], rating=given)) == totals(
                rate([count(8, 15)], rating=plain)
            )
            assert forecast(Game(size=8, ratings=[given, None])).ratings[0].level == (
                plain.level or 5.2
            )


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"ratings": [ADULT]}, "ratings: there are 1 for 2 .* give one for each seat"),
        ({"ratings": [Rating(6, 6.5, 7), None]}, r"ratings\[0\]: .* does not hold the level, 6; "),
        ({"ratings": [{"level": 6}, None]}, r"ratings\[0\].low: .* give all three"),
        ({"ratings": [Rating(6, 5, 10), None]}, r"ratings\[0\].high: 10 is out of range"),
        ({"ratings": [{"lvl": 6}, None]}, r"ratings\[0\].lvl: there is no such field"),
        ({"ratings": [6, None]}, r"ratings\[0\]: this is no rating; .* use levels"),
        ({"ratings": [None, ADULT], "bots": [Bot(1, 3)]}, r"ratings\[1\]: .* has a bot; put null"),
        (
            {"ratings": [ADULT, None], "levels": [5, 5]},
            r"ratings\[0\]: .* both a rating and a level",
        ),
        ({"levels": [5]}, "levels: there are 1 for 2 .* give one for each seat"),
        ({"levels": [5, 11]}, r"levels\[1\]: 11 is out of range; give 0 to 10"),
        ({"levels": [5, "high"]}, r"levels\[1\]: 'high' does not fit"),
        ({"levels": [5, 5], "bots": [Bot(1, 3)]}, r"levels\[1\]: player 1 has a bot; put null"),
    ],
)
@pytest.mark.parametrize("ask", [forecast, validate, advise, play, review, lambda g: rate([g])])
def test_every_operation_refuses_bad_ratings_and_levels(ask, fields, refusal):
    with pytest.raises(InputError, match=refusal):
        ask(Game(**PAIRS, **fields))


@pytest.mark.parametrize(
    ("game", "refusal"),
    [
        (count(8, 7), "7 cannot clear 8 pair.*count every attempt"),
        (count(8, 9.5), "9.5 does not fit"),
        (Game(size=16, attempts=19), 'add "players": 1'),
        (Game(**PAIRS, players=1, attempts=19, flips=[0]), "in place of flips and start"),
        (count(8, 19, start=Snapshot()), "in place of flips and start"),
    ],
)
def test_a_bad_count(game, refusal):
    with pytest.raises(InputError, match=rf"games\[1\].attempts: .*{refusal}"):
        rate([count(8, 19), game])


@pytest.mark.parametrize("other", [{"level": 6}, {"capacity": 3}])
def test_a_par_has_one_strength(other):
    with pytest.raises(InputError, match=r"rating: .* give one of them"):
        par(Game(size=8), rating=ADULT, **other)


@pytest.mark.parametrize("size", [2, 3])
def test_a_snapshot_in_mid_attempt_loses_no_evidence(size):
    game = Game(**game_of(Person, 2, {"board": list(range(8)) * size, "group_size": size}, 1))
    game = replace(game, flips=game.flips[:60])
    sent = replace(game, flips=())
    for flip in game.flips:
        sent = replace(sent, flips=[flip])
        sent = replace(sent, start=validate(sent).state, ratings=forecast(sent).ratings)
    assert sent.ratings[0].level == pytest.approx(forecast(game).ratings[0].level, abs=0.8)
    assert sent.ratings[0].high < 7


def test_a_count_that_no_memory_could_reach_says_nothing():
    assert rate([Game(size=16, players=1, attempts=8)]).level is None
    assert rate([Game(size=16, players=1, attempts=11)]).level > 7


def test_a_games_ratings_are_not_dropped_silently():
    game = replace(Game(**game_of(Person, 4, {"board": list(range(10)) * 2}, 1, 5)), bots=())
    described = replace(game, levels=[5, None], ratings=[None, ADULT])
    assert rate([described]) == rate([game], player=1, rating=ADULT)
    with pytest.raises(InputError, match="give theirs as rating"):
        par(Game(size=16, players=1, ratings=[ADULT]))


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("name", DECKS)
def test_a_game_of_flips_alone_is_rated_as_one_that_is_watched_flip_by_flip(name, together):
    game = played(DECKS[name] | {"together": together}, [6, 4], 5)
    size = game.group_size
    for cut in range(size, min(len(game.flips), 80), size):
        flips = game.flips[:cut]
        if validate(replace(game, flips=flips)).state.face_up is None:
            with_an_event = replace(game, flips=[*flips, Skip()])
            assert forecast(replace(game, flips=flips)).ratings == forecast(with_an_event).ratings


def test_beside_a_newcomers_rating_a_seat_with_a_certain_level_is_the_opponent():
    game = replace(played(PAIRS, [2, 8], 1), levels=[2, None])
    for newcomer in ({}, Rating()):
        assert rate([replace(game, ratings=[None, newcomer])]) == rate([game], player=1)
    assert rate([game]) == rate([game], player=0) != rate([game], player=1)

"""All the cards of an attempt are named before any is seen."""

import json
import random
import statistics
from dataclasses import replace

import pytest

from memory_solver import (
    Bot,
    Flip,
    Game,
    SetupError,
    Snapshot,
    advise,
    par,
    play,
    rate,
    review,
    validate,
)
from tests.support.attempt_search import AttemptSearch
from tests.support.mixes import Mix
from tests.support.people import DECKS, PAIRS, played
from tests.support.reference import DATA
from tests.support.rule_search import lying_cards
from tests.support.samples import sample

CASES = json.loads((DATA / "together.json").read_text())["together"]
STYLES = [{}, {"level": 10}, {"level": 9}, {"level": 5}, {"capacity": 0}, {"capacity": 2}]


def mixes(count, **how):
    for seed in range(count):
        mix = Mix(seed, **how)
        mix.game = replace(mix.game, together=True, turn_all=None)
        mix.referee.together = True
        yield seed, mix


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.parametrize("objective", ["margin", "win", "solo"])
def test_reference_values(case, objective):
    advice = advise(Game(**case["game"], players=1 + (objective != "solo")), None, objective)
    assert (advice.basis, advice.value) == ("solved", pytest.approx(case[objective], abs=1e-8))
    if objective == "solo":
        assert par(Game(**case["game"])).mean == pytest.approx(case["solo"], abs=1e-8)


def test_a_search_over_every_attempt_agrees_under_any_mix_of_rules():
    compared = 0
    for seed, mix in mixes(sample(110, 400)):
        referee = mix.referee
        players = referee.players
        objective = {1: "solo", 2: ("win", "margin")[seed % 2]}.get(players, "margin")
        search = AttemptSearch(mix.game, objective, players, against_level_9=players > 2)
        while len(mix.faces) <= 9 and len(mix.game.flips) < 14 and not referee.finished:
            lying, cards = lying_cards(referee)
            state = validate(mix.game).state
            lead = (2 * referee.scores[referee.on] - sum(referee.scores)) * (objective == "win")
            found = search.attempts(cards, lead, state.last_miss_seen_before and search.twins)
            values = {frozenset(lying[at] for at in each): value for each, value in found.items()}
            attempt = []
            while not attempt or referee.up:
                game = replace(mix.game, start=validate(mix.game).state, flips=[])
                advice = advise((mix.game, game)[seed % 2], None, objective, passing="always")
                if possible := [value for each, value in values.items() if each >= set(attempt)]:
                    best = pytest.approx(max(possible), abs=1e-9)
                    assert advice.value * (-1 if players == 1 else 1) == best, seed
                    assert values[frozenset(advice.positions)] == best, seed
                    compared += 1
                attempt.append(mix.rng.choice(referee.legal_flips()))
                mix.play({"position": attempt[-1]})
            if frozenset(attempt) in values:
                flips = review(mix.game, None, objective, passing="always").flips[-len(attempt) :]
                cost = max(values.values()) - values[frozenset(attempt)]
                assert max(flip.cost for flip in flips) == pytest.approx(cost, abs=1e-8), seed
    assert compared > 500


@pytest.mark.parametrize("style", STYLES, ids=str)
def test_nobody_uses_a_face_of_the_attempt_in_hand(style):
    """The same positions are named on two deals that differ only in cards never shown."""
    compared = 0
    for seed, mix in mixes(90, with_board=True):
        referee = mix.open().referee
        if referee.finished or referee.up:
            continue
        advice = advise(mix.game, **style, seed=seed)
        board, sides = list(mix.faces), mix.game.sides
        hidden = [at for at, face in enumerate(board) if face and at not in referee.shown]
        for side in (0, 1):
            places = [at for at in hidden if (sides[at] if sides else 0) == side]
            for place, other in zip(places, mix.rng.sample(places, len(places)), strict=True):
                board[place] = mix.faces[other]
        for named in range(1, mix.game.group_size):
            game = replace(mix.game, flips=[*mix.game.flips, *advice.positions[:named]])
            saved = replace(game, start=validate(game).state, flips=[])
            then = advise(game, **style, seed=seed)
            assert (then.positions, then.position) == (advice.positions, advice.positions[named])
            assert then == advise(replace(game, board=board), **style, seed=seed), seed
            assert then[:-2] == advise(saved, **style, seed=seed)[:-2] or "capacity" in style
            compared += board != mix.faces
    assert compared > 20


def test_a_snapshot_written_by_hand_does_not_give_a_named_card_away():
    start = Snapshot(face_up=2, seen=[(0, "a"), (1, "b"), (2, "a")])
    advice = advise(Game(size=12, together=True, start=start), level=9)
    assert (advice.reason, len(advice.candidates)) == ("new_card", 9)


def test_a_face_that_could_not_be_seen_is_not_charged_for():
    game = Game(board=list("abcabc"), players=1, flips=[0, 1, 3, 2, 0, 3])
    assert review(game).totals[0].cost == pytest.approx(2 / 3)
    assert review(replace(game, together=True)).totals[0].cost == 0


@pytest.mark.parametrize("name", ["pairs", "sides", "triples"])
@pytest.mark.many_games
def test_the_levels_read_as_themselves_and_best_play_as_a_perfect_memory(name):
    deck = DECKS[name] | {"together": True}

    def reading(level, person=0):
        return rate([played(deck, [level], 12 * person + game) for game in range(12)])

    for level in (4, 7):
        found = statistics.mean(reading(level, person).level for person in range(12))
        assert found == pytest.approx(level, abs=0.5)
    for best in (reading(9), reading(10)):
        assert (best.level > 8.3, best.luck < 100) == (True, True)


def test_luck_is_honest_and_does_not_depend_on_the_order_of_naming():
    games = [played(PAIRS | {"together": True}, [8, 9], seed) for seed in range(150)]
    found = rate(games)
    assert sum(game.luck >= 20 for game in found.games) <= 7
    assert found.blind_matches == pytest.approx(found.blind_matches_expected, rel=0.25)
    board = list("abcdefgh") * 2
    cheats = [
        rate([Game(board=board, players=1, together=True, flips=[0, 1, *pair])]).blind_matches
        for pair in ((0, 8), (8, 0))
    ]
    assert cheats == [1, 1]


def test_bots_that_play_it_take_as_long_as_par_says():
    game, rng = Game(board=list("abcde") * 2, players=1, together=True), random.Random(1)
    for level in (6, 10):
        deals = (replace(game, board=rng.sample(game.board, 10)) for _ in range(300))
        lengths = [
            len(play(each, [Bot(0, level)], seed=rng.getrandbits(32)).verdict.attempts)
            for each in deals
        ]
        spread = 5 * statistics.stdev(lengths) / 300**0.5
        assert statistics.mean(lengths) == pytest.approx(par(game, level=level).mean, abs=spread)


def test_it_turns_every_card():
    game = Game(size=6, group_size=3, together=True, flips=[Flip(0, "a"), Flip(1, "b")])
    assert validate(game).attempts == []
    with pytest.raises(SetupError, match=r"turn_all: .* leave turn_all out"):
        validate(replace(game, turn_all=False))

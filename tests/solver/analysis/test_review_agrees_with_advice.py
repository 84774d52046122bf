"""Whoever follows `advise` is charged nothing by a `review` with the same fields."""

import random
from dataclasses import replace

import pytest

from memory_solver import (
    Game,
    GameState,
    InputError,
    Opponent,
    Rules,
    advise,
    player_at_level,
    review,
    validate,
)
from tests.support.mixes import Mix
from tests.support.reference import PACK
from tests.support.samples import sample

STYLES = [
    {},
    {"level": 10},
    {"level": 10, "passing": "never"},
    {"level": 10, "passing": "always"},
    {"level": 10, "opponent": Opponent()},
    {"objective": "win", "passing": "never"},
    {"capacity": 1},
    {"capacity": 3},
    {"capacity": 4, "objective": "win"},
    {"capacity": 4, "opponent": Opponent(2), "passing": "never"},
]


def charges(flips):
    return [flip for flip in flips if flip.cost or flip.comment or flip.overlooked_pair]


@pytest.mark.parametrize("style", STYLES, ids=str)
def test_under_any_rules_beside_any_play_and_any_event(style):
    judged = 0
    for seed in range(sample(40, 60)):
        mix, advised = Mix(seed), []
        if "opponent" in style and mix.referee.players == 1:
            continue
        while not mix.referee.finished and len(mix.game.flips) < 30:
            follows = mix.rng.random() < (0.9 if mix.referee.on == 0 else 0.3)
            if follows:
                action = {"position": advise(mix.game, **style, seed=seed).position}
            else:
                action = mix.any_action_or_new_event()
            mix.play(action)
            advised += [follows] * ("event" not in action)
        flips = review(mix.game, **style).flips
        followed = [flip for flip, follows in zip(flips, advised, strict=True) if follows]
        assert charges(followed) == [], seed
        judged += sum(flip.cost == 0 for flip in followed)
    assert judged > sample(20, 30)


@pytest.mark.parametrize("style", STYLES, ids=str)
@pytest.mark.parametrize(
    "cards", [list(range(8)) * 2, list("aaaabbbbccddee")], ids=["pairs", "fours"]
)
def test_against_every_level(cards, style):
    for seed in range(22):
        game = Game(board=random.Random(seed).sample(cards, len(cards)))
        state, other = GameState(game.board), player_at_level(seed % 11, seed=seed)
        while not state.finished and len(game.flips) < 60:
            at = other.choose(state) if state.player else advise(game, **style, seed=seed).position
            state.push(at)
            game = replace(game, flips=[*game.flips, at])
        own = [flip for flip in review(game, **style).flips if flip.player == 0]
        assert charges(own) == [], seed


def test_costs_keep_one_unit_when_level_10_starts_to_play_for_the_win():
    rules = {"match": "rank", "jokers": True}
    board = random.Random(1).sample([*PACK, "joker", "joker"], 54)
    state, flips = GameState(board, Rules(**rules)), []
    players = [player_at_level(level, seed=1) for level in (10, 6)]
    while not state.finished:
        flips.append(players[state.player].choose(state))
        state.push(flips[-1])
    game = Game(board=board, flips=flips, **rules)
    assert advise(replace(game, flips=flips[:-2]), level=10).objective == "win"
    found = review(game, level=10)
    assert (found.objective, found.totals[0].cost) == ("margin", 0)
    assert found.totals[1].cost == pytest.approx(
        review(game, objective="margin").totals[1].cost, rel=0.1
    )
    assert found.totals[1].flips_judged == sum(flip.player for flip in found.flips)
    assert validate(game).finished


def test_only_a_player_who_may_pass_back_is_told_to():
    game = Game(board=list(range(5)) * 2, flips=[0, 1, 2, 3, 0, 1])
    advice = advise(game)
    assert (advice.stalemate, advice.reason) == (True, "new_card")
    assert "Stopping" not in advise(game, passing="never").explanation
    played_on = replace(game, flips=[*game.flips, advice.position])
    assert (
        review(played_on).flips[-1].cost
        == review(played_on, objective="margin").flips[-1].cost
        == 0
    )
    assert (
        "stopping at this score"
        in review(played_on, objective="margin", passing="always").flips[-1].comment
    )


def test_a_lower_level_is_pointed_to_rate():
    with pytest.raises(InputError, match=r"level: .* use rate"):
        review(Game(size=4), level=9)

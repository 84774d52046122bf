"""Forecasts come true, on games that share no code with the loop that plays them out."""

from dataclasses import replace

import numpy as np
import pytest

from memory_solver import Game
from tests.support import habits
from tests.support.calibration import RULES, bands, brier_scores, cases, game_of_levels
from tests.support.people import PAIRS
from tests.support.samples import sample


@pytest.mark.parametrize("name", sample(["pairs", "preview and skips"], RULES))
@pytest.mark.many_games
def test_in_each_band_the_share_of_wins_is_the_forecast(name):
    seeds = range(sample(700, 1400))
    games = (game_of_levels(RULES[name], seed) for seed in seeds)
    found = [case for seed, game in enumerate(games) for case in cases(game, 1.5, seed)]
    for chance, won, count in bands(found):
        # Beyond 0.03, this allows for the sample. `make bench ARGS=forecasts` has a larger one.
        assert abs(won - chance) < 0.03 + 2 * (chance * (1 - chance) / count) ** 0.5
    for face_up in (False, True):
        surprises = [case.surprise for case in found if case.face_up == face_up]
        assert abs(np.mean(surprises)) < 0.1 + 2.5 * np.std(surprises) / len(surprises) ** 0.5


@pytest.mark.parametrize("habit", [habits.Person, habits.HasFewSlots, habits.SlipsToANeighbour])
@pytest.mark.many_games
def test_for_strangers_it_beats_a_constant_and_the_score_alone(habit):
    found = []
    for seed in range(sample(500, 1000)):
        level = 4 if habit is habits.HasFewSlots else 1 + seed % 9
        game = Game(**habits.game_of(habit, level, PAIRS, seed, against=seed * 7 % 10))
        found += cases(replace(game, bots=()) if seed % 2 else game, 2, seed)
    ours, constant, by_score = brier_scores(found)
    assert ours < by_score < constant

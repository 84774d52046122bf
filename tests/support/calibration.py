"""Forecasts from the middle of whole games, set against how those games ended."""

import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from memory_solver import (
    Game,
    GameState,
    Matchup,
    Player,
    Rules,
    Show,
    Skip,
    forecast,
    player_at_level,
    simulate,
    validate,
)
from tests.support.people import DECKS, PAIRS, shuffled

RULES = DECKS | {
    "one attempt a turn": PAIRS | {"extra_turn": False},
    "together": PAIRS | {"together": True},
    "preview": PAIRS | {"preview": True},
    "preview and skips": PAIRS | {"preview": True, "skips": 0.02},
    "skips": PAIRS | {"skips": 0.02},
    "a show in mid-game": PAIRS | {"shows": 6},
    "three players": PAIRS | {"players": 3},
}


class Case(NamedTuple):
    """One position, for the seat that is on."""

    chance: float
    won: bool
    lead: int
    pairs_left: int
    face_up: bool
    surprise: float
    """The seat's final score, minus the one that was forecast."""


def game_of_levels(deck, seed):
    """The library's players play it, at levels that its `levels` give."""
    # Below these levels, games of larger groups take thousands of flips.
    rng, lowest = random.Random(seed), {2: 3, 3: 5.5, 4: 6.5}[deck.get("group_size", 2)]
    levels = [rng.uniform(lowest, 9) for _ in range(deck.get("players", 2))]
    # Between near equals the forecasts cover every band.
    levels[1] = min(max(levels[0] + rng.uniform(-1.2, 1.2), lowest), 9)
    rules = {name: deck[name] for name in deck.keys() - {"board", "preview", "skips", "shows"}}
    board, flips = shuffled(deck, rng), [Show()] * deck.get("preview", False)
    state = GameState(board, Rules(**rules))
    players = [player_at_level(level, seed=seed) for level in levels]
    list(map(state.push, flips))
    while not state.finished and len(flips) < 4000:
        if rng.random() < deck.get("skips", 0):
            flips.append(Skip())
        elif len(flips) == deck.get("shows"):
            flips.append(Show())
        else:
            flips.append(players[state.player].choose(state))
        state.push(flips[-1])
    return Game(board=board, flips=flips, levels=levels, **rules)


def cases(game, in_fifty, seed):
    """From this many in fifty of its flips. So many for each game would favour the short ones."""
    end, rng = validate(game), random.Random(seed)
    # A forecast cannot know that a show is still to come.
    first = max((n + 1 for n, flip in enumerate(game.flips) if flip == Show()), default=0)
    for index in range(first, len(game.flips) * end.finished):
        if rng.random() < in_fifty / 50:
            so_far = replace(game, flips=game.flips[:index])
            now, found = validate(so_far), forecast(so_far)
            on, scores = now.state.player, now.state.scores
            yield Case(
                found.wins[on],
                end.winners == [on],
                2 * scores[on] - sum(scores),
                now.pairs_left,
                now.state.face_up is not None,
                end.state.scores[on] - found.scores[on],
            )


def bands(found, count=5):
    """For each band of forecast chance: its mean, the share that won, and how many there are."""
    chances, won = np.array([case[:2] for case in found]).T
    band = np.minimum(chances * count, count - 1).astype(int)
    return [(chances[band == n].mean(), won[band == n].mean(), sum(band == n)) for n in {*band}]


def brier_scores(found):
    """Of the forecasts, of the best constant, and of the best curve through the score alone."""
    chances, won, lead, left = np.array([case[:4] for case in found], float).T
    features = np.array([np.ones_like(lead), lead, lead / left, lead / left**0.5, 1 / left]).T
    weights = np.zeros(features.shape[1])
    for _ in range(25):  # Logistic regression, fitted to these very games.
        fitted = 1 / (1 + np.exp(-features @ weights))
        spread = features.T * (fitted * (1 - fitted)) @ features + 1e-3 * np.eye(weights.size)
        weights += np.linalg.solve(spread, features.T @ (won - fitted))
    return [float(np.mean((each - won) ** 2)) for each in (chances, won.mean(), fitted)]


def gain_of_a_perfect_memory(deck, levels):
    """In the first seat's margin."""
    seats = ([Player(level=level) for level in (own, *levels[1:])] for own in (9, levels[0]))
    perfect, real = (simulate(Matchup.on(Game(**deck), each), 20_000).margin.mean for each in seats)
    return perfect - real

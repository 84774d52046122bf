"""Bisection and a logistic fit find the bots' level at which a person has a given chance."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from memory_solver.analysis.players import ForecastBasis, PlayOutStart, RealPlayers
from memory_solver.game.state import GameState
from memory_solver.players.forgetting import NEVER_FORGETS, Forgetting
from memory_solver.players.style import TOP_LEVEL, Style
from memory_solver.simulation.play_outs import CI95, GAMES_FOR_ANY_CHANCE

HALVINGS, GAMES_FOR_A_HALVING = 5, 160
GAMES_TO_REFINE = 500, GAMES_FOR_ANY_CHANCE
"""Chosen so that the level's true chance is within 0.015 of the aim, as a standard deviation."""
REACH = 1.0
"""How far, in levels, the logit of the chance is about a straight line."""


class Aim(NamedTuple):
    level: float | None
    """For every bot, from here on. None if the game is over, if too few play-outs finished, or if
    level 9 is too weak and level 10 cannot be played out in this game."""
    chance: float | None
    """What that level gives, with a draw as half a win. It is the nearest that any level can."""


class _Trial(NamedTuple):
    level: float
    chance: float
    games: int


class _TooLong(Exception):
    """Too many play-outs were cut off."""


def aim_for(
    wanted: float,
    person: int,
    bots: Sequence[int],
    state: GameState,
    players: RealPlayers,
    steps: float,
) -> Aim:
    """`steps` are those of one forecast."""
    trials: list[_Trial] = []

    def with_bots_of(level: float) -> PlayOutStart:
        return players.start(state, styles=dict.fromkeys(bots, Style.of(level)))

    def try_level(level: float, games: int = GAMES_FOR_ANY_CHANCE) -> _Trial:
        if level == TOP_LEVEL:
            start = with_bots_of(level)
        else:  # The lower levels all have the same position, so it is made once.
            seats = zip(forgetful.players, forgetful.forgettings, strict=True)
            own = [Forgetting.at_level(level) if p in bots else each for p, each in seats]
            start = forgetful._replace(forgettings=own)
        play_outs = players.play_outs(start, seed=1 + len(trials), winner_only=True)
        results = play_outs.play(games, steps * games / GAMES_FOR_ANY_CHANCE)
        if results.is_cut_short:
            raise _TooLong
        seat = start.players.index(person)
        points = results.wins[seat] + results.shared_wins[seat] / 2
        trials.append(_Trial(level, points / results.games, results.games))
        return trials[-1]

    forgetful = with_bots_of(0)
    try:
        level = _search(wanted, try_level, trials)
        last = trials[-1]
        is_sure = last.games == GAMES_TO_REFINE[-1] and abs(last.chance - wanted) < 2 * CI95
        if 0 < level < NEVER_FORGETS and is_sure:
            return Aim(level, wanted)
        # At the ends of the scale, and from few games, the curve is too unsure to quote.
        found = [last if last.level == level else try_level(level)]
        if level == NEVER_FORGETS and found[0].chance > wanted:
            if not with_bots_of(TOP_LEVEL).lacks_tactics:
                found.append(try_level(float(TOP_LEVEL)))
            elif found[0].chance > wanted + CI95 and state.certain_winner is None:
                players.basis = ForecastBasis.APPROXIMATE
                return Aim(None, None)
    except _TooLong:
        return Aim(None, None)
    nearest = min(found, key=lambda trial: abs(trial.chance - wanted))
    return Aim(nearest.level, round(nearest.chance, 3))


def _search(
    wanted: float, try_level: Callable[[float, int], _Trial], trials: list[_Trial]
) -> float:
    """Bisection with few games, and then Newton's method with many."""
    level = step = NEVER_FORGETS / 2
    for _ in range(HALVINGS):
        step /= 2
        level += step if try_level(level, GAMES_FOR_A_HALVING).chance > wanted else -step
    for games in GAMES_TO_REFINE:
        try_level(level, games)
        level = round(min(max(_crossing(wanted, trials), 0.0), float(NEVER_FORGETS)), 2)
    return level


def _crossing(wanted: float, trials: list[_Trial]) -> float:
    """A logistic fit near the last trial, by weighted least squares on the logits."""
    levels, chances, games = np.array(trials).T
    # Half a game each way keeps a sure win finite.
    chances = (chances * games + 0.5) / (games + 1)
    logits, weights = np.log(chances / (1 - chances)), games * chances * (1 - chances)
    middle, mean = np.average([levels, logits], axis=1, weights=weights)
    slope = weights @ ((levels - middle) * (logits - mean)) / (weights @ (levels - middle) ** 2)
    near = weights * np.exp(-(((levels - levels[-1]) / REACH) ** 2))
    middle, mean = np.average([levels, logits], axis=1, weights=near)
    target = np.log((wanted + 1e-9) / (1 - wanted + 1e-9))
    # A stronger bot never helps the person, whatever a few games suggest.
    return float(middle + (target - mean) / min(slope, -1e-3))

"""The random numbers of both compiled loops. They must never change: a seed names its games.

That is also why the loops may call into this file, although numba would not notice a change here.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

Game = Any
"""A record with the field `random`."""


@register_jitable
def random_bits(game: Game) -> Any:
    """SplitMix64."""
    game.random += np.uint64(0x9E3779B97F4A7C15)
    x = game.random
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@register_jitable
def below(game: Game, count: int) -> Any:
    return np.int64(((random_bits(game) >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32))


@register_jitable
def happens(game: Game, chance: float) -> Any:
    return (random_bits(game) >> np.uint64(11)) * 2.0**-53 < chance


@register_jitable
def start_stream(game: Game, seed: Any, number: int) -> None:
    """Each game has its own stream, so it does not matter who plays it, or when."""
    game.random = seed
    game.random = random_bits(game) + np.uint64(number)
    game.random = random_bits(game)

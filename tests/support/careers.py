"""People who keep a rating from game to game, as an app would for them."""

import random
from dataclasses import replace

from memory_solver import Game, Rating, forecast, par, rate, validate
from tests.support.habits import Person, game_of

TEN_PAIRS = {"board": list(range(10)) * 2}


def any_game(level, rng, kinds=("alone", "count", "against"), habit=Person):
    kind, deck = rng.choice(kinds), {"board": list(range(rng.randint(8, 12))) * 2}
    against = rng.uniform(3, 9) if kind == "against" else None
    game = Game(**game_of(habit, level, deck, rng.random(), against))
    if kind == "count":
        return Game(size=len(game.board), players=1, attempts=len(validate(game).attempts))
    return game


def career(seed, gain=2, **how):
    """Their level, their rating after 25 games, and that 20 games after a gain."""
    rng, rating, ratings = random.Random(seed), None, []
    level = rng.uniform(2, 8.8 - gain)
    for number in range(45):
        rating = rate([any_game(level + gain * (number >= 25), rng, **how)], rating=rating)
        ratings.append(rating)
    return level, ratings[24], ratings[-1]


def second_game(seed):
    """After one game: whether the limit cuts the next, and two chances with whether they came."""
    rng = random.Random(seed)
    level = rng.uniform(2, 8.5)
    rating = rate([any_game(level, rng)])
    rating = Rating(rating.level, rating.low, rating.high)
    alone = Game(**game_of(Person, level, TEN_PAIRS, rng.random()))
    attempts = len(validate(alone).attempts)
    limit = par(Game(size=20), rating=rating).stars[-1].attempts
    for_stars = par(Game(size=20), level=6).stars[0].attempts
    within = forecast(Game(size=20, players=1, ratings=[rating])).within
    of_stars = max((chance for most, chance in within if most <= for_stars), default=0)
    duel = Game(**game_of(Person, level, TEN_PAIRS, rng.random(), rng.uniform(2, 9)))
    of_winning = forecast(replace(duel, flips=(), ratings=[rating, None])).wins[0]
    won = validate(duel).winners == [0]
    return attempts > limit, (of_stars, attempts <= for_stars), (of_winning, won)


def cut_by_snapshots(game, every):
    """How far each forecast is from the whole game's, if snapshots and ratings are sent on."""
    sent = replace(game, flips=())
    for stop in range(every, len(game.flips), every):
        sent = replace(sent, flips=game.flips[stop - every : stop])
        found, whole = forecast(sent), forecast(replace(game, flips=game.flips[:stop]))
        yield found.wins[0] - whole.wins[0]
        sent = replace(sent, start=validate(sent).state, ratings=found.ratings)

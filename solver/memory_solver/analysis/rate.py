"""How good a player's memory is, and how lucky they were."""

from collections.abc import Sequence
from typing import NamedTuple

from memory_solver.budget import Budget
from memory_solver.errors import InputError, TooMuchWork
from memory_solver.game.document import Game, IllegalFlip
from memory_solver.game.replay import Replay
from memory_solver.rating.luck import luck_of
from memory_solver.rating.recall import level_of
from memory_solver.rating.witness import Evidence, Witness


class Rating(NamedTuple):
    level: float | None
    """From 0 to 9: the level whose memory is like theirs. None if nothing tested it."""
    low: float | None
    high: float | None
    """A 90% interval."""
    chances: int
    """The attempts in which the cards to finish a match had been seen."""
    recalled: int
    """How many of those matched."""
    luck: float
    """An honest player reaches x at most once in x times."""
    blind_matches: int
    """Never-seen cards that matched the face-up one."""
    blind_matches_expected: float
    games: Sequence["Rating"] = ()
    """The same for each game."""


def rate(games: Sequence[Game], player: int | Sequence[int] = 0) -> Rating:
    """Rates one person from their games, finished or not. `player` is their seat, or one for each.

    >>> rate([Game(board=list("abcabc"), players=1, flips=[0, 3, 1, 4])]).blind_matches
    2

    Raises IllegalFlip, SetupError or InputError as `review` does. The field names the game.
    """
    seats = list(player) if isinstance(player, Sequence) else [player] * len(games)
    if len(seats) != len(games):
        raise InputError("player", f"give one seat, or {len(games)}: one for each game")
    return rate_within(list(zip(games, seats, strict=True)), Budget())


def rate_within(games: Sequence[tuple[Game, int]], budget: Budget) -> Rating:
    together, each = Evidence(), []
    for index, (game, seat) in enumerate(games):
        try:
            evidence = _evidence(game, seat, budget)
        except IllegalFlip as error:
            raise IllegalFlip(error.violation._replace(field=f"games[{index}].flips")) from None
        except InputError as error:
            raise type(error)(f"games[{index}].{error.field}", error.message) from None
        if evidence is None:
            cure = f"send the first {index}" if index else "send fewer flips"
            raise TooMuchWork("games", f"these are too long for one rating; {cure}")
        together.add(evidence)
        each.append(_rating(evidence))
    return _rating(together)._replace(games=each)


def _evidence(game: Game, seat: int, budget: Budget) -> Evidence | None:
    """None if the budget ran out."""
    replay = Replay(game, timed=False)
    state, seat = replay.state.copy(), replay.state.rules.seat(seat)
    if violation := replay.run():
        raise IllegalFlip(violation)
    budget.spend(500 + 5 * state.deck.cells)
    witness = Witness(state, seat, budget)
    for action in replay.flips:
        if budget.used_up:
            return None
        witness.push(action)
    return witness.evidence


def _rating(evidence: Evidence) -> Rating:
    likelihood = evidence.log_likelihood
    level, low, high = (None, None, None) if likelihood is None else level_of(likelihood)
    guesses = [(*flip[:2], count) for flip, count in evidence.blind_flips.items() if not flip[2]]
    return Rating(
        level,
        low,
        high,
        evidence.chances,
        evidence.recalled,
        luck_of(evidence.blind_flips),
        blind_matches=sum(count for _, matched, count in guesses if matched),
        blind_matches_expected=sum((chance * count for chance, _, count in guesses), 0.0),
    )

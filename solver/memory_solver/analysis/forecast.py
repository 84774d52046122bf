"""Who will win, and how long it will take, between players who forget."""

from typing import NamedTuple

from memory_solver.analysis.aim import Aim, aim_for
from memory_solver.analysis.players import ForecastBasis, RealPlayers
from memory_solver.analysis.seats import Seats, seats_of
from memory_solver.budget import Budget
from memory_solver.errors import InputError, number
from memory_solver.game.document import Game
from memory_solver.game.replay import Replay
from memory_solver.game.secrets import as_known_to
from memory_solver.game.state import GameState
from memory_solver.models.registry import solved
from memory_solver.models.spec import Tables
from memory_solver.rating.rating import Rating
from memory_solver.simulation.attempts import Attempts, Percentile, Within
from memory_solver.simulation.estimates import share_of
from memory_solver.simulation.position import CannotPlayOut, seats_in_turn
from memory_solver.simulation.results import Results

STEPS_TO_PLAY = 250_000
"""A game that is too long for all the play-outs to fit into these gets fewer."""
CI95_IN_A_GRAPH = 0.04
"""A review has a point for every attempt, and they are read together."""


class Intervals(NamedTuple):
    wins: list[float]
    draws: float


class AttemptsToCome(NamedTuple):
    mean: float | None
    """None if too few play-outs finished."""
    percentiles: list[Percentile]


class Forecast(NamedTuple):
    wins: list[float] | None
    """For each seat, the chance that it alone has the top score. This and the next three are None
    if too few play-outs finished, but the chances are given if the winner is certain."""
    draws: float | None
    """The chance of a shared top score."""
    scores: list[float] | None
    """Each seat's mean score at the end."""
    ci95: Intervals | None
    """Half the width of each chance's 95% confidence interval."""
    attempts: AttemptsToCome
    """By all seats together. One that has been begun counts too."""
    within: list[Within]
    levels: list[float | None]
    """Each seat's. None for a bot with an M, and for someone new whose memory is still untested."""
    ratings: list[Rating | None]
    """Each person's, as it now stands. Send them along with a snapshot of this position. None for a
    bot, and for a person in `levels`."""
    games: int | None
    """How many times the game was played out. None if it is over."""
    unfinished: float
    """The share of play-outs that reached the cap on attempts."""
    basis: ForecastBasis
    aim: Aim | None = None
    """None unless it was asked for."""


def forecast(
    game: Game,
    *,
    aim: float | None = None,
    player: int | None = None,
    tables: Tables = solved,
    budget: Budget | None = None,
) -> Forecast:
    """Plays the game out many times from where it stands, by what the players have been shown.

    >>> game = Game(board=list("abcdeabcde"), flips=[0, 1, 2, 7, 3, 4], levels=[6, 9])
    >>> round(forecast(game).wins[0], 1)
    0.3

    Each seat plays as the game's `bots` or `levels` say, or else by its entry in `ratings` and
    what this game has shown of it. `aim` asks which level all the bots should have, for the first
    person to win with that chance. It goes by the cards that everyone has seen, and by the peeks of
    `player`. The same question always has the same answer. The errors are those of `review`.
    """
    game = game.with_arguments(aim=aim, player=player)
    replay = Replay(game)
    seats = seats_of(game, replay.state)
    course, _ = as_known_to(game.player, replay.course())
    state = course.end
    aimed = None if game.aim is None else _whom_to_aim_for(game.aim, seats, state)
    players = RealPlayers(seats, course, tables, budget or Budget())
    if state.finished:
        return _result(state, players, aimed[0] if aimed else None)
    found = _played_out(state, players)
    if aimed and game.aim is not None:
        chosen = aim_for(game.aim, *aimed, state, players, STEPS_TO_PLAY)
        return found._replace(aim=chosen, basis=players.basis)
    return found


def chances_at(
    state: GameState, players: RealPlayers, steps: float, fewest: int
) -> tuple[list[float] | None, float | None]:
    """Just a forecast's `wins` and `draws`, which are None where it would be refused."""
    if state.finished:
        return _result(state, players, None)[:2]
    if state.certain_winner is not None:
        return _wins_for(state, [state.certain_winner]), 0.0
    try:
        play_outs = players.play_outs(players.start(state), winner_only=True)
    except CannotPlayOut:
        return None, None
    return _chances(state, play_outs.play_until_sure(steps, fewest, CI95_IN_A_GRAPH))[:2]


def _played_out(state: GameState, players: RealPlayers) -> Forecast:
    results = players.play_outs(players.start(state)).play_until_sure(STEPS_TO_PLAY)
    wins, draws, ci95 = _chances(state, results)
    # A player who has left keeps their score.
    scores = dict(enumerate(map(float, state.scores)))
    scores.update(zip(seats_in_turn(state), results.scores, strict=True))
    attempts = results.attempts
    return Forecast(
        wins,
        draws,
        None if results.is_cut_short else list(scores.values()),
        ci95,
        AttemptsToCome(attempts.mean, attempts.percentiles),
        attempts.within,
        players.levels,
        players.ratings,
        results.games,
        results.cut_off / results.games,
        players.basis,
    )


def _chances(
    state: GameState, results: Results
) -> tuple[list[float] | None, float | None, Intervals | None]:
    wins, spreads = [0.0] * state.rules.players, [0.0] * state.rules.players
    if state.certain_winner is not None:
        return _wins_for(state, [state.certain_winner]), 0.0, Intervals(spreads, 0.0)
    if results.is_cut_short:
        return None, None, None
    # With one key left every attempt matches, so all play-outs are the same.
    sizes = state.deck.make_up() or ()
    is_open = len(state.playing) > 1 and (
        sum(keys for _, keys in sizes) > 1 or any(state.deck.duds)
    )
    top = max(state.scores[player] for player in state.playing)
    for player, count in zip(seats_in_turn(state), results.wins, strict=True):
        wins[player], spread = share_of(results.games, count)
        spreads[player] = (
            spread if is_open and state.scores[player] + state.pairs_left > top else 0.0
        )
    draws, spread = share_of(results.games, results.draws)
    return wins, draws, Intervals(spreads, spread if is_open else 0.0)


def _wins_for(state: GameState, winners: list[int]) -> list[float]:
    return [float(winners == [seat]) for seat in range(state.rules.players)]


def _result(state: GameState, players: RealPlayers, person: int | None) -> Forecast:
    winners, none = state.winners, Attempts.of({0: 1.0}, None)
    wins = _wins_for(state, winners)
    return Forecast(
        wins,
        float(len(winners) > 1),
        list(map(float, state.scores)),
        Intervals([0.0] * len(wins), 0.0),
        AttemptsToCome(none.mean, none.percentiles),
        # A game that was ended with cards left will never be cleared.
        [] if state.pairs_left else none.within,
        players.levels,
        players.ratings,
        None,
        0.0,
        ForecastBasis.SOLVED,
        None if person is None else Aim(None, (person in winners) / (1 + (len(winners) > 1))),
    )


def _whom_to_aim_for(aim: float, seats: Seats, state: GameState) -> tuple[int, list[int]]:
    """The first person, and the bots, among those who still play."""
    if not 0 <= number(aim, "aim") <= 1:
        raise InputError("aim", f"{aim} is no chance; give 0 to 1, such as 0.75")
    bots = [seat for seat in seats.bots if seat in state.playing]
    people = [seat for seat in state.playing if seat not in bots]
    if not bots:
        raise InputError(
            "aim", "no bot is playing, so there is no level to choose; list one in bots"
        )
    if not people:
        raise InputError("aim", "only bots are playing; leave the person's seat out of bots")
    return people[0], bots

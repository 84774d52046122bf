"""The simulator's front door, which loads numba only when games are played."""

from memory_solver.errors import InputError, whole
from memory_solver.simulation.matchup import Matchup
from memory_solver.simulation.tally import Tally

LAST_GAME = 2**63 - 1


def simulate(matchup: Matchup, games: int, first: int = 0) -> Tally:
    """Plays the games from number `first` on, on one core. Any split gives the same total."""
    games, first = whole(games, "games"), whole(first, "first", least=0)
    matchup.check_games(games)
    if first + games > LAST_GAME:
        raise InputError("first", f"games are numbered up to {LAST_GAME}; give a lower number")
    from memory_solver.simulation.simulator import Simulator

    return Simulator(matchup).play(range(first, first + games))

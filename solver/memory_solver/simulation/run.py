"""The simulator's front door, which loads numba only when games are played."""

from memory_solver.simulation.matchup import Matchup
from memory_solver.simulation.tally import Tally


def simulate(matchup: Matchup, games: int, first: int = 0) -> Tally:
    """Plays the games from number `first` on, on one core. Any split gives the same total."""
    matchup.check_games(games)
    from memory_solver.simulation.simulator import Simulator

    return Simulator(matchup).play(range(first, first + games))

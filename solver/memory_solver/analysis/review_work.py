"""How much work a review takes. One that cannot fit its budget is refused before it is begun."""

from collections.abc import Sequence

from memory_solver.analysis.forecast import chances_at
from memory_solver.analysis.overlooked import FEWEST_GAMES
from memory_solver.analysis.players import RealPlayers
from memory_solver.budget import SEARCH_STEPS, Budget
from memory_solver.errors import TooMuchWork
from memory_solver.game.events import Action, is_flip
from memory_solver.game.state import GameState
from memory_solver.models.ranking import STEPS_FOR_A_RANKING
from memory_solver.players.player import steps_for_a_flip
from memory_solver.simulation.play_outs import steps_to_start

STEPS_TO_PLAY = 1_500_000
"""For all its play-outs together, unless the fewest games take more."""
STARTS_IN_AN_ATTEMPT = 3
"""Its forecast, and the two sides of a cost."""


def check_work(
    start: GameState, actions: Sequence[Action], budget: Budget, for_an_attempt: float = 0
) -> None:
    """What the tables will take is not known yet. It is allowed for only in the flips offered."""
    state, left, fit = start.copy(), budget.left, 0
    for index, action in enumerate(actions):
        left -= steps_for_a_flip(state) if is_flip(action) else 0
        left -= for_an_attempt if state.push(action) else 0
        if left < 0:
            raise too_many(fit)
        if left - index * STEPS_FOR_A_RANKING > min(SEARCH_STEPS, budget.left / 4):
            fit = index + 1


def steps_for_each_start(
    players: RealPlayers, start: GameState, actions: Sequence[Action], attempts: int, budget: Budget
) -> float:
    """For the play-outs from each point of a game with this many attempts."""
    trial, before = FEWEST_GAMES // 4, budget.spent
    chances_at(start, players, steps=0, fewest=trial)
    setting_up = steps_to_start(len(start.deck.on_table), start.rules.players)
    playing = max(budget.spent - before - setting_up, 0) * FEWEST_GAMES / trial
    # The games from later points are shorter, and so are those of a player who forgets nothing.
    check_work(start, actions, budget, STARTS_IN_AN_ATTEMPT * setting_up + playing)
    starts = 1 + STARTS_IN_AN_ATTEMPT * attempts
    spare = (budget.left - starts * setting_up) / 2
    return min(STEPS_TO_PLAY, spare) / starts


def too_many(fit: int) -> TooMuchWork:
    cure = f"review the first {fit}, and then the rest with their state as start"
    if not fit:
        cure = "give an objective, for a review against best play"
    return TooMuchWork("flips", f"these are too many for one review of this board; {cure}")

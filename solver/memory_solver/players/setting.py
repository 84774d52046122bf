"""A real game in the terms by which models say whether they cover it."""

from memory_solver.game.state import GameState
from memory_solver.models.model import Opponent, Setting
from memory_solver.models.tables import Objective


def setting_of(
    state: GameState, objective: Objective, capacity: int | None, opponent: Opponent | None
) -> Setting | None:
    """None if what is left depends on taken cards whose faces were not given."""
    rules, deck = state.rules, state.deck
    if (make_up := deck.make_up()) is None:
        return None
    return Setting(
        objective=objective,
        capacity=capacity,
        opponent=opponent,
        players=rules.players - len(state.left),
        rules=deck.rules_in_force,
        extra_turn=rules.extra_turn,
        group_size=rules.group_size,
        turn_all=rules.turn_all,
        make_up=make_up,
        dealt=deck.dealt,
        duds=deck.duds,
        dud_keys=deck.dud_keys,
    )

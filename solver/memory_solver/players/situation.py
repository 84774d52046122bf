"""From a real game and a player's memory to what the models take."""

from memory_solver.game.state import GameState
from memory_solver.models.choices import Situation
from memory_solver.models.knowledge import Knowledge, slot_of
from memory_solver.models.model import Opponent, Setting
from memory_solver.models.registry import MODELS
from memory_solver.models.tables import Objective, TableSpec
from memory_solver.players.memory import Memory

ROUNDS_BETWEEN_DOUBTS = 16
"""One round in so many, the player doubts that described opponents have really forgotten."""


def setting_of(
    state: GameState, objective: Objective, capacity: int | None, opponent: Opponent | None
) -> Setting | None:
    """None under rules that no model knows."""
    rules, deck = state.rules, state.deck
    if rules.group_size != 2 or rules.sides is not None or deck.has_duds:
        return None
    make_up = deck.make_up()
    if make_up is None or not make_up.keys() <= {2, 4}:
        return None
    twos, fours, players = make_up.get(2, 0), make_up.get(4, 0), rules.players - len(state.left)
    return Setting(
        objective, capacity, twos, fours, players, rules.extra_turn, deck.groups_dealt, opponent
    )


def situation_of(
    state: GameState, setting: Setting, spec: TableSpec, memory: Memory, theirs: Memory | None
) -> Situation:
    """`theirs` is the memory of described opponents."""
    slots = memory.in_mind(state)
    lefts = list(map(state.deck.cards_left, slots)) if setting.fours else [2] * len(slots)
    knowledge = Knowledge(
        bytes(map(slot_of, map(len, slots.values()), lefts)),
        setting.fours - lefts.count(4),
        setting.twos - lefts.count(2),
        setting.fours + setting.twos if memory.capacity is None else memory.capacity,
        MODELS[spec.model].ordered_slots(setting),
    )
    lead = 0
    if spec.objective is Objective.WIN:
        lead = 2 * state.scores[state.player] - sum(state.scores[each] for each in state.playing)
    after_pass, their_slots = memory.after_pass, b""
    if theirs is not None:
        theirs.watch(state)
        their_slots = bytes(slot_of(len(known), 2) for known in theirs.slots.values())
        # Turning cards that they had forgotten was no pass. But the description may be wrong, and
        # two bots must not pass for ever, so now and then it counts as one.
        after_pass &= theirs.after_pass or (state.round + 1) % ROUNDS_BETWEEN_DOUBTS == 0
    face_up = bool(state.face_up)
    return Situation(
        knowledge, lead, after_pass, face_up, memory.face_up_was_remembered, their_slots
    )

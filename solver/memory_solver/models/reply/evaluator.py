"""Values a flip against described opponents: follows the graph until it reaches the table."""

from memory_solver.budget import Budget
from memory_solver.models.choices import Choice, Reason, Situation, choices
from memory_solver.models.knowledge import BOTH
from memory_solver.models.objective import Objective
from memory_solver.models.reply.layout import ReplyGame, layers
from memory_solver.models.reply.transitions import (
    CHOICE,
    FACE_UP,
    NOBODY,
    PASSING,
    PLAYER,
    PLAYER_TAKES,
    Edge,
    Memories,
    edges_from,
    miss,
    new_card,
    node_of,
    starts_an_attempt,
    take,
    turned_again,
)
from memory_solver.models.spec import Evaluator, OutOfReach, Table

MAX_CACHED_NODES = 100_000
STEPS_FOR_A_POSITION = 90
"""For one that is not in the table, with the face-up nodes that follow it."""


class ReplyEvaluator(Evaluator[Situation]):
    def __init__(self, table: Table[ReplyGame], budget: Budget) -> None:
        self._budget = budget
        self._contest = table.spec.contest
        self._to_win = table.spec.objective is Objective.WIN
        self._layers = layers(table)
        self._situation: Situation | None = None
        self._give_up_at = 0
        self._values: dict[tuple[int, int, int], float] = {}

    def choices(self, situation: Situation) -> list[Choice]:
        # These opponents never pass back, so a pass is no way to end the game. And a card of a
        # known pair is never safe: they may know its partner.
        slots = situation.knowledge.slots
        return [
            each
            for each in choices(situation._replace(after_pass=False), alone=False)
            if each.card is None or each.reason is Reason.TAKE_PAIR or slots[each.card] != BOTH
        ]

    def value(self, situation: Situation, choice: Choice) -> float:
        return self._flip_value(situation, choice, PASSING)

    def value_played(self, situation: Situation, played: Choice) -> float:
        return self._flip_value(situation, played, FACE_UP)

    def _flip_value(self, situation: Situation, choice: Choice, after_a_known_card: int) -> float:
        if situation != self._situation:
            if len(self._values) > MAX_CACHED_NODES:
                self._values.clear()
            self._situation = situation
            self._give_up_at = self._budget.searched + self._budget.left_for_search
        contest, m = self._contest, _memories(situation)
        if choice.card is None:
            return self._best(m.n, new_card(contest, m, PLAYER, situation.face_up), situation.lead)
        after = turned_again(contest, m, m.k - 1 - choice.card)
        if choice.reason is Reason.TAKE_PAIR:
            edge = take(contest, after, PLAYER, CHOICE)
        elif situation.face_up:
            edge = miss(contest, after, PLAYER, CHOICE)
        else:
            edge = CHOICE, node_of(contest, after, PLAYER, after_a_known_card), NOBODY
        return self._best(m.n, [edge], situation.lead)

    def _best(self, n: int, edges: list[Edge], lead: int) -> float:
        options, mean = [], []
        for chance, node, taker in edges:
            if taker == NOBODY:
                value = self._node_value(n, node, lead)
            elif self._to_win:
                value = self._node_value(n - 1, node, lead + (1 if taker == PLAYER_TAKES else -1))
            else:
                gain = 1 if taker == PLAYER_TAKES else -1 / (self._contest.players - 1)
                value = gain + self._node_value(n - 1, node, lead)
            if chance == CHOICE:
                options.append(value)
            else:
                mean.append(chance * value)
        return max([*options, sum(mean)] if mean else options)

    def _node_value(self, n: int, node: int, lead: int) -> float:
        if n == 0 or abs(lead) > n:
            return (lead > 0) - (lead < 0)
        if (n, node, lead) not in self._values:
            nodes, rows = self._layers[n]
            row = int(nodes.searchsorted(node))
            if row < len(nodes) and nodes.item(row) == node:
                value = rows.item(row, lead + n if self._to_win else 0)
            else:
                if starts_an_attempt(node):
                    self._pay_for_a_position()
                value = self._best(n, edges_from(self._contest, n, node), lead)
            self._values[n, node, lead] = value
        return self._values[n, node, lead]

    def _pay_for_a_position(self) -> None:
        if self._budget.searched >= self._give_up_at:
            raise OutOfReach
        self._budget.search(STEPS_FOR_A_POSITION)


def _memories(situation: Situation) -> Memories:
    def pairs(slots: bytes) -> int:
        return sum(1 << age for age, slot in enumerate(reversed(slots)) if slot == BOTH)

    mine, theirs = situation.knowledge.slots, situation.their_slots
    n = situation.knowledge.twos + len(mine)
    return Memories(n, len(mine), len(theirs), pairs(mine), pairs(theirs))

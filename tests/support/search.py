"""A plain search over every legal flip of real cards. It shares nothing with the solvers.

A player may turn any remembered card or a random new one, first or second, and may leave a known
pair lying. Two misses in a row on remembered cards end the game.
"""

from collections import Counter
from typing import NamedTuple


class State(NamedTuple):
    cards: tuple
    """The key of each card on the table."""
    memory: tuple
    """(key, the indices of its remembered cards), oldest first."""
    lead: int = 0
    after_pass: bool = False


def lay_out(slots=(), unseen=(), lead=0, after_pass=False):
    """A state from its slots, (known, left) oldest first, and the sizes of unremembered keys."""
    cards, memory = [], []
    for key, (known, left) in enumerate([*slots, *((0, left) for left in sorted(unseen))]):
        if known:
            memory.append((key, frozenset(range(len(cards), len(cards) + known))))
        cards += [key] * left
    return State(tuple(cards), tuple(memory), lead, after_pass)


class Search:
    def __init__(self, capacity, objective="margin"):
        self.capacity, self.to_win = capacity, objective == "win"
        self._trees, self._values = {}, {}

    def value(self, state):
        if state not in self._values:
            self._solve(state)
        return self._values[state]

    def _solve(self, root):
        found, stack = [], [root]
        while stack:
            state = stack.pop()
            if state not in self._values:
                self._values[state] = 0.0
                found.append(state)
                self._trees[state] = self._tree(state, stack)
        for size in sorted({len(state.cards) for state in found}):
            layer = [state for state in reversed(found) if len(state.cards) == size]
            change = 1
            while change > 1e-11:
                change = 0
                for state in layer:
                    value = self._evaluate(self._trees[state])
                    change = max(change, abs(value - self._values[state]))
                    self._values[state] = value

    def _evaluate(self, node):
        kind, content = node
        if kind == "best":
            return max(map(self._evaluate, content))
        if kind == "mean":
            return sum(share * self._evaluate(child) for child, share in content)
        gain, sign, state = content
        return gain + (sign * self._values[state] if state else 0)

    def _tree(self, state, reached):
        if not state.cards:
            return self._end(state.lead)

        def second_card(first, first_known):
            memory = self._see(state.memory, state.cards, first)

            def result(second, second_known):
                after = self._see(memory, state.cards, second)
                return self._attempt(
                    state, after, {first, second}, first_known and second_known, reached
                )

            return self._choice(state.cards, memory, first, result)

        return self._choice(state.cards, state.memory, None, second_card)

    def _choice(self, cards, memory, face_up, turn):
        known = {card for _, group in memory for card in group} - {face_up}
        new = [card for card in range(len(cards)) if card not in known and card != face_up]
        options = {turn(card, True) for card in known}
        if new:
            draws = Counter(turn(card, False) for card in new)
            options.add(("mean", tuple((node, count / len(new)) for node, count in draws.items())))
        return "best", frozenset(options)

    def _see(self, memory, cards, card):
        key = cards[card]
        group = dict(memory).get(key, frozenset()) | {card}
        memory = (*(slot for slot in memory if slot[0] != key), (key, group))
        return memory if self.capacity is None else memory[max(0, len(memory) - self.capacity) :]

    def _attempt(self, state, memory, turned, both_known, reached):
        matched = len({state.cards[card] for card in turned}) == 1
        is_pass = both_known and not matched
        if is_pass and state.after_pass:
            return self._end(state.lead)
        gone = turned if matched else set()
        left = Counter(key for card, key in enumerate(state.cards) if card not in gone)
        slots = [(len(group - gone), left.pop(key)) for key, group in memory if group - gone]
        if self.capacity is None:
            slots.sort()
        lead = (state.lead + 1 if matched else -state.lead) if self.to_win else 0
        reached.append(lay_out(slots, left.values(), lead, is_pass))
        return "go", (int(matched and not self.to_win), 1 if matched else -1, reached[-1])

    def _end(self, lead):
        return "go", ((lead > 0) - (lead < 0), 0, None)

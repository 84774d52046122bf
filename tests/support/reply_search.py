"""A search over real cards for the best reply. It shares nothing with the solver.

A card is (key, 0 or 1), and a memory is a tuple of (key, its remembered cards), oldest first.
"""


class ReplySearch:
    def __init__(
        self, mine, theirs, strategy, *, players=2, extra_turn=True, to_win=False, any_flip=False
    ):
        self.capacities, self.safe = (mine, theirs), strategy == "one_new"
        self.players, self.extra_turn, self.to_win, self.any_flip = (
            players,
            extra_turn,
            to_win,
            any_flip,
        )
        self._values, self._trees = {}, {}

    def value(self, pairs, flips=()):
        """For the player in seat 0, who is on once these attempts, all misses, have been seen."""
        memories = ((), ())
        for card in flips:
            memories = self._see(memories, card)
        root = self._named(set(range(pairs)), memories, 0, 0)
        found, stack = [], [root]
        while stack:
            if (state := stack.pop()) not in self._values:
                self._values[state] = 0.0
                found.append(state)
                self._trees[state] = self._attempt(state, stack)
        for size in range(pairs + 1):
            layer, change = [state for state in found if state[0] == size], 1
            while change > 1e-13:
                before = [self._values[state] for state in layer]
                for state in reversed(layer):
                    self._values[state] = self._evaluate(self._trees[state])
                change = max(
                    [0, *(abs(v - self._values[s]) for v, s in zip(before, layer, strict=True))]
                )
        return self._values[root]

    def _evaluate(self, node):
        kind, content = node
        if kind == "go":
            return content[0] + self._values.get(content[1], 0)
        values = [self._evaluate(child) for child in content]
        return max(values) if kind == "best" else sum(values) / len(values)

    def _see(self, memories, card):
        def into(memory, capacity):
            slot = (card[0], dict(memory).get(card[0], frozenset()) | {card})
            return (*(each for each in memory if each[0] != card[0]), slot)[-(capacity or 99) :]

        return tuple(map(into, memories, self.capacities))

    def _named(self, keys, memories, seat, lead):
        """Renames the cards in the order of the memories, so that like states meet."""
        names = {}
        for key, cards in (*memories[1], *memories[0]):
            names.setdefault(key, (len(names), min(cards)[1]))
        renamed = tuple(
            tuple(
                (
                    names[key][0],
                    frozenset((names[key][0], half ^ names[key][1]) for _, half in cards),
                )
                for key, cards in memory
            )
            for memory in memories
        )
        return len(keys), renamed, seat, lead

    def _attempt(self, state, reached):
        pairs, memories, seat, lead = state
        if not pairs:
            return "go", ((lead > 0) - (lead < 0), None)
        table = [(key, half) for key in range(pairs) for half in (0, 1)]

        def end(memories, first, second):
            memories, keys, gain = self._see(memories, second), set(range(pairs)), 0
            if matched := first[0] == second[0]:
                memories = tuple(tuple(s for s in each if s[0] != first[0]) for each in memories)
                keys, gain = keys - {first[0]}, -1 / (self.players - 1) if seat else 1
            on = seat if matched and self.extra_turn else (seat + 1) % self.players
            reached.append(self._named(keys, memories, on, lead + gain * self.to_win))
            return "go", (0 if self.to_win else gain, reached[-1])

        def after(first, passing):
            now = self._see(memories, first)
            known = [card for _, cards in now[seat > 0] for card in cards if card != first]
            new = [end(now, first, c) for c in table if c != first and c not in known]
            options = [end(now, first, card) for card in known]
            partner = [end(now, first, card) for card in known if card[0] == first[0]]
            if seat:
                return "mean", partner or (options if self.safe and options else new)
            if not self.any_flip and (partner or passing):
                return "best", partner or options
            return "best", options + [("mean", new)] * bool(new)

        memory = memories[seat > 0]
        known = [card for _, cards in memory for card in cards]
        whole = [min(cards) for _, cards in memory if len(cards) == 2]
        if whole and (seat or not self.any_flip):
            return "best", [after(card, False) for card in (whole[-1:] if seat else whole)]
        new = [after(card, False) for card in table if card not in known]
        may_pass = not seat and (self.any_flip or len(known) > 1)
        return "best", [after(card, True) for card in known if may_pass] + [("mean", new)] * bool(
            new
        )

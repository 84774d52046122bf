"""Which cards one player has seen, however well they remember them."""

from collections import Counter, defaultdict

from memory_solver.game.state import GameState
from memory_solver.rating.luck import BlindFlip


class SeenCards:
    def __init__(self, state: GameState) -> None:
        self._state, deck = state, state.deck
        self.by_key: defaultdict[str, set[int]] = defaultdict(set)
        """The lying cards that have been seen."""
        self._unseen = Counter(map(deck.side, deck.on_table)) - Counter(dict(enumerate(deck.duds)))
        """By side. Duds are left out, since an app may always put one in the same place."""

    def has_seen(self, position: int) -> bool:
        return position in self.by_key.get(self._state.deck.cards[position].key, ())

    def see(self, position: int) -> None:
        deck = self._state.deck
        card = deck.cards[position]
        self._unseen[deck.side(position)] -= not (card.dud or self.has_seen(position))
        self.by_key[card.key].add(position)

    def take(self, key: str, positions: tuple[int, ...]) -> None:
        self.by_key[key].difference_update(positions)
        if not self.by_key[key]:
            del self.by_key[key]

    def has_seen_a_group(self, key: str) -> bool:
        seen, rules = self.by_key.get(key, set()), self._state.rules
        if len(seen) < rules.group_size or self._state.deck.cards[min(seen)].dud:
            return False
        return rules.sides is None or 0 < self._seen_on(key, 1) < len(seen)

    def is_a_guess(self, position: int, earlier: tuple[int, ...]) -> bool:
        """Whether turning this card, after these ones of its attempt, can be lucky."""
        if self._state.deck.cards[position].dud or self.has_seen(position):
            return False
        return not earlier or self._state.can_still_match(earlier)

    def blind_flip(self, position: int, earlier: tuple[int, ...]) -> BlindFlip:
        """For a flip that is a guess."""
        state, deck = self._state, self._state.deck
        card, side, sided = deck.cards[position], deck.side(position), state.rules.sides is not None
        if earlier:
            useful_keys = [deck.cards[earlier[0]].key]
        else:
            useful_keys = [
                key
                for key, seen in self.by_key.items()
                if not deck.cards[next(iter(seen))].dud
                and (not sided or self._seen_on(key, 1 - side))
            ]
        useful = sum(
            deck.cards_left(key) // (1 + sided) - self._seen_on(key, side) for key in useful_keys
        )
        return BlindFlip(useful / self._unseen[side], card.key in useful_keys, first=not earlier)

    def _seen_on(self, key: str, side: int) -> int:
        seen, deck = self.by_key[key], self._state.deck
        return len(seen) if deck.rules.sides is None else sum(deck.side(at) == side for at in seen)

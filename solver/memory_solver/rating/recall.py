"""What a player of each habit and level would remember of a game, given what this player did."""

import numpy as np

from memory_solver.game.state import GameState
from memory_solver.players.forgetting import Forgetting
from memory_solver.rating.habits import CHANCE, LEVEL
from memory_solver.rating.sets import Sets

MAX_CARDS_OF_A_KEY = 4

_FORGETTING = Forgetting.at_level(LEVEL)


class Recall:
    """Each key on the table that has been seen has a row. Rows are treated as independent."""

    def __init__(self, state: GameState) -> None:
        self._state, rules = state, state.rules
        self.sets = Sets(state.deck.dealt[-1][0], rules.group_size, rules.sides is not None)
        self.chances = np.zeros((0, 2**self.sets.width, LEVEL.size), CHANCE)
        """By [row, set, column]: the chance that this set of the key's cards is in memory."""
        self.places: dict[int, tuple[int, int]] = {}
        """The row and the bit of each lying card that has been seen."""
        self._keys: list[str | int] = []

    def fade(self, turns: int) -> None:
        forgotten = 1 - _FORGETTING.chance_to_keep(turns)
        for bit in range(self.sets.width):
            by_bit = self.chances.reshape(-1, 2, 2**bit, LEVEL.size)
            lost = by_bit[:, 1] * forgotten
            by_bit[:, 1] -= lost
            by_bit[:, 0] += lost

    def see(self, position: int) -> None:
        self._set(*self.place(position), to=1)

    def take(self, positions: tuple[int, ...]) -> None:
        taken = [self.places.pop(position) for position in positions]
        row = taken[0][0]
        if any(other == row for other, _ in self.places.values()):
            for _, bit in taken:
                self._set(row, bit, to=0)
        else:
            del self._keys[row]
            self.chances = np.concatenate([self.chances[:row], self.chances[row + 1 :]])
            self.places = {at: (r - (r > row), bit) for at, (r, bit) in self.places.items()}

    def place(self, position: int) -> tuple[int, int]:
        """The card's row and bit. It gets them when it is first asked for."""
        if position not in self.places:
            deck = self._state.deck
            card, used = deck.cards[position], set(self.places.values())
            # Duds match nothing, so each has a row to itself.
            key = position if card.dud else card.key
            if key not in self._keys:
                self._keys.append(key)
                nothing = np.zeros((1, *self.chances.shape[1:]), CHANCE)
                nothing[0, 0] = 1
                self.chances = np.concatenate([self.chances, nothing])
            row = self._keys.index(key)
            bits = range(deck.side(position), self.sets.width, 1 + self.sets.sides)
            self.places[position] = next((row, bit) for bit in bits if (row, bit) not in used)
        return self.places[position]

    def _set(self, row: int, bit: int, to: int) -> None:
        by_bit = self.chances[row].reshape(-1, 2, 2**bit, LEVEL.size)
        by_bit[:, to] += by_bit[:, 1 - to]
        by_bit[:, 1 - to] = 0

"""When a player has seen a card, and among how many others. A memory needs both to fade."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from memory_solver.game.rules import MAX_PLAYERS
from memory_solver.game.snapshot import NEVER

MOST_HINTS = 2
"""So many cards may be shown in a row, and each is still taken in as surely as a turned one."""
MOST_SHOWS_OF_A_CARD = MAX_PLAYERS
"""Only the latest are kept. An earlier one adds next to nothing."""


class Look(NamedTuple):
    age: int
    """The turns that have started since, by any player."""
    cards: int = 1
    """How many the preview had. It is 1 for a card that was surely taken in."""


@lru_cache(maxsize=1024)
def one_look(age: int, cards: int = 1) -> tuple[Look]:
    """A forecast asks for these by the hundred, and making a Look is slower than finding it."""
    return (Look(age, cards),)


class Showing(NamedTuple):
    """A preview, or a look that was surely taken in."""

    turn: int
    player: int | None
    """None is everyone."""
    flips_made: int = NEVER
    """Only a preview has it. Its cards are those shown until the next flip."""


class Previews:
    """The history of each lying card that has been in a preview since it was last turned."""

    def __init__(self) -> None:
        self.of_card: dict[int, tuple[Showing, ...]] = {}
        self.sizes: dict[Showing, int] = {}
        """How many cards each preview had."""

    def copy(self) -> "Previews":
        twin = Previews()
        twin.of_card, twin.sizes = self.of_card.copy(), self.sizes.copy()
        return twin

    def add(self, position: int, showing: Showing, history: tuple[Showing, ...]) -> None:
        if showing not in history:
            if showing.flips_made != NEVER:
                self.sizes[showing] = self.sizes.get(showing, 0) + 1
            history = (*history, showing)
        self.of_card[position] = history[-MOST_SHOWS_OF_A_CARD:]

    def look(self, showing: Showing, now: int) -> Look:
        return Look(now - showing.turn, max(self.sizes[showing], 2) if showing in self.sizes else 1)

    def looks(self, history: Iterable[Showing], player: int, now: int) -> tuple[Look, ...]:
        """The latest first, back to one that was surely taken in."""
        looks: list[Look] = []
        for look in sorted(
            self.look(each, now) for each in history if each.player in (None, player)
        ):
            if not looks or (looks[-1].cards > 1 and looks[-1].age < look.age):
                looks.append(look)
        return tuple(looks)

    def positions(self) -> list[tuple[Showing, list[int]]]:
        """The cards of each showing, in an order that does not depend on how they came."""
        positions = defaultdict(list)
        for position in sorted(self.of_card):
            for showing in self.of_card[position]:
                positions[showing].append(position)
        return sorted(positions.items(), key=lambda each: (each[0].turn, repr(each[0])))

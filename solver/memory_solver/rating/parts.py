"""A game may be sent in parts, each going on from the last one's snapshot. They rate as one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memory_solver.game.events import Action
from memory_solver.game.state import GameState


class Part(NamedTuple):
    """A legal game document, and the seat of the player who is rated."""

    start: GameState
    actions: Sequence[Action]
    end: GameState
    player: int
    attempts: int | None = None
    """Of a game that was sent as a bare count, with no flips."""


def whole_games(parts: Sequence[Part], indices: Iterable[int]) -> list[list[int]]:
    """These parts' indices, with those of one game together and in order."""
    games: list[list[int]] = []
    by_flips: defaultdict[int, list[list[int]]] = defaultdict(list)
    """The games so far, by how many flips they have come to."""
    for index in sorted(
        indices, key=lambda n: (parts[n].start.flips_made, parts[n].end.flips_made)
    ):
        part = parts[index]
        earlier = by_flips[part.start.flips_made] if part.start.start else []
        if game := next((each for each in earlier if _goes_on(parts[each[-1]], part)), None):
            earlier.remove(game)
        else:
            games.append(game := [])
        game.append(index)
        by_flips[part.end.flips_made].append(game)
    return sorted(games)


def joined(parts: Sequence[Part]) -> Part:
    actions = [action for part in parts for action in part.actions]
    return parts[0]._replace(actions=actions, end=parts[-1].end)


def _goes_on(before: Part, after: Part) -> bool:
    end, start = before.end, after.start
    same_deal = (end.rules, end.deck.cards) == (start.rules, start.deck.cards)
    is_theirs = before.player == after.player and before.attempts is None
    return same_deal and is_theirs and end.snapshot() == start.snapshot()

"""A table as the compiled loop takes it: what each seat has seen, without faces or places."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from memory_solver.errors import InputError
from memory_solver.game.looks import Look, one_look
from memory_solver.game.setup import LaidCard, SetUp
from memory_solver.game.state import GameState
from memory_solver.models.memory import Memory
from memory_solver.simulation.game_loop import MAX_CARDS

Looks = tuple[Look, ...]


class CannotPlayOut(InputError):
    """The game does not say enough, or is too large."""


class Position(NamedTuple):
    """It holds only what the players have been shown, and a snapshot gives the same one.

    Its seats are the players who have not left, in turn order from the one who is on.
    """

    rules: SetUp
    cards: tuple[LaidCard, ...]
    """Those on the table. A key's cards lie together, and the key that was seen last comes last."""
    looks: tuple[tuple[Looks, ...], ...]
    """By seat and card."""
    scores: tuple[int, ...]
    under_way: bool = False
    """Whether it is from a real game, in which the mover's turn has begun."""
    opening: tuple[int, ...] = ()
    """The first attempt's cards. -1 - side stands for any there that the mover has not seen."""
    after_pass: bool = False
    matches: int = 0
    """Those that the mover has made in this turn."""

    @classmethod
    def fresh(cls, board: SetUp, seats: int) -> "Position":
        looks = (one_look(0, board.cards) if board.preview else (),) * board.cards
        return cls(board, tuple(board.laid_out()), (looks,) * seats, (0,) * seats)

    @classmethod
    def of(
        cls, state: GameState, memories: Mapping[int, Memory] = {}, then: int | None = None
    ) -> "Position":
        """`memories` are of the players who go by a table, and `then` is one more card to turn."""
        if (make_up := state.deck.make_up()) is None:
            cause = "what is left to play depends on which cards were taken"
            raise CannotPlayOut("start.seen", f"{cause}; list those here too, with their faces")
        if (count := len(state.deck.on_table)) > MAX_CARDS:
            cause = f"{count} cards are too many to play out"
            raise CannotPlayOut("board", f"{cause}; give at most {MAX_CARDS}")
        seats, size = seats_in_turn(state), state.rules.group_size
        opening = state.face_up if then is None else (*state.face_up, then)
        keys = _keys(state, seats, memories, opening)
        sides, _, duds, looks, turned = zip(*chain.from_iterable(keys), strict=True)
        return cls(
            state.deck.set_up._replace(make_up=make_up),
            _laid_out(tuple(map(len, keys)), sides, duds),
            tuple(zip(*looks, strict=True)),
            tuple([state.scores[seat] for seat in seats]),
            True,
            tuple(
                turned.index(n) if n in turned else -1 - state.deck.side(at)
                for n, at in enumerate(opening)
            ),
            state.player in memories
            and (memories[state.player].after_pass or state.last_miss_seen_before is None),
            [*map(state.seen.get, state.deck.taken)].count(state.turn) // size,
        )


def seats_in_turn(state: GameState) -> list[int]:
    playing = state.playing
    on = playing.index(state.player)
    return playing[on:] + playing[:on]


@lru_cache(maxsize=32)
def _laid_out(
    sizes: tuple[int, ...], sides: tuple[int, ...], duds: tuple[bool, ...]
) -> tuple[LaidCard, ...]:
    keys = (key for key, size in enumerate(sizes) for _ in range(size))
    return tuple(map(LaidCard, keys, sides, duds))


def _looks(state: GameState, seat: int, memory: Memory | None, cards: list[Any]) -> list[Looks]:
    """One seat's. The mover chose the cards in view by what they knew before turning them."""
    turned = state.in_view if seat == state.player else ()
    if memory is None:
        return [
            state.looks_before_its_flip(at) if at in turned else state.looks_at(at, seat)
            for at in cards
        ]
    held = set[int]().union(*memory.slots.values())
    if not memory.face_up_was_remembered:
        held.difference_update(turned)
    return [one_look(0) if at in held else () for at in cards]


class _Card(NamedTuple):
    """All that tells one card from another. Cards sort by it, the latest first."""

    side: int
    age: float
    dud: bool
    looks: tuple[Looks, ...]
    """By seat."""
    turned: int
    """Its place in the opening, if the mover knows which card it is. Otherwise -1."""


_AGE = attrgetter("age")


def _keys(
    state: GameState, seats: list[int], memories: Mapping[int, Memory], opening: tuple[int, ...]
) -> list[list[_Card]]:
    """Each key's cards. A dud matches nothing, so it is a key to itself."""
    deck, sides = state.deck, 1 + (state.rules.sides is not None)
    listed = deck.on_table.intersection(state.seen.keys() | state.peeks)
    by_seat = [_looks(state, seat, memories.get(seat), [None, *listed]) for seat in seats]
    of_unseen, *of_listed = zip(*by_seat, strict=True)
    unseen_age = math.inf if state.previewed_in is None else state.turn - state.previewed_in
    unseen = [_Card(side, unseen_age, False, of_unseen, -1) for side in range(sides)]

    def whole(size: int, cards: list[_Card]) -> list[_Card]:
        if len(cards) < size:
            seen_on = [card.side for card in cards].count
            for side in range(sides):
                cards += [unseen[side]] * (size // sides - seen_on(side))
        return sorted(cards)

    by_key: defaultdict[str, list[_Card]] = defaultdict(list)
    duds: list[_Card] = []
    for at, looks in zip(listed, of_listed, strict=True):
        face, is_known = deck.cards[at], at in opening and (at in state.in_view or looks[0])
        age = state.turn - state.seen[at] if at in state.seen else unseen_age
        card = _Card(deck.side(at), age, face.dud, looks, opening.index(at) if is_known else -1)
        (duds if face.dud else by_key[face.key]).append(card)
    for side, count in enumerate(deck.duds[:sides] if deck.dud_keys else ()):
        duds += [unseen[side]._replace(dud=True)] * (count - sum(d.side == side for d in duds))
    keys = [whole(deck.cards_left(key), cards) for key, cards in by_key.items()]
    seen_sizes = list(map(len, keys))
    for size, count in deck.make_up() or ():
        keys += [whole(size, [])] * (count - seen_sizes.count(size))
    keys += [[dud] for dud in duds]
    return sorted(keys, key=lambda cards: (-min(map(_AGE, cards)), cards))

"""Which cards can be turned, and what each does. To solve another rule, describe it here.

Counts of keys may be whole numbers or arrays, so the solver's sweep over a table and the advice on
one position share this one statement of the rules.
"""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from memory_solver.game.setup import SetUp

BySide = tuple[int, int]
"""Without sides, every card is on side 0."""


class Key(NamedTuple):
    """A kind of key. A card counts as known from the moment that it is turned."""

    known: BySide
    new: BySide
    dud: bool = False

    @property
    def cards(self) -> int:
        return sum(self.known) + sum(self.new)


NEW_DUDS = Key((0, 0), (1, 0), dud=True), Key((0, 0), (0, 1), dud=True)
"""By side. Once it has been turned, a dud is out of the game."""

Counts = Mapping[Key, Any]


class Attempt(NamedTuple):
    face_up: int = 0
    key: Key | None = None
    """The key of the face-up cards, for as long as they can still match."""
    first_side: int = 0
    duds_up: int = 0
    showed_a_card: bool = False


START = Attempt()


class Ending(Enum):
    MATCH = auto()
    MISS = auto()
    PASS = auto()
    """A miss on known cards only."""


class Card(NamedTuple):
    """A face-down card. One that is known and cannot match needs no key."""

    side: int
    new: bool
    key: Key | None = None
    like_the_first: bool = False


class Step(NamedTuple):
    then: Attempt | Ending
    key_before: Key | None = None
    key_after: Key | None = None
    """The one key that changes its kind, if any. None afterwards if it is gone."""


Draw = list[tuple[Card, Any]]
"""A flip that a player can choose: the cards that it may turn out to be, and how many of each."""


@lru_cache(maxsize=2**16)
def turn(rules: SetUp, attempt: Attempt, card: Card) -> Step:
    before = after = card.key
    is_dud = bool(before and before.dud)
    if before and card.new:
        one = (1 - card.side, card.side)
        after = None if is_dud else Key(_plus(before.known, one), _plus(before.new, one, -1))
    face_up, showed = attempt.face_up + 1, attempt.showed_a_card or card.new
    alike = after if card.like_the_first or (face_up == 1 and not is_dud) else None

    then: Attempt | Ending
    if alike and face_up == rules.group_size:
        rest = Key(_plus(alike.known, (1, 1) if rules.sides else (face_up, 0), -1), alike.new)
        return Step(Ending.MATCH, before, rest if rest.cards else None)
    if alike or face_up == 1 or (rules.turn_all and face_up < rules.group_size):
        first_side = attempt.first_side if attempt.face_up else card.side
        then = Attempt(face_up, alike, first_side, attempt.duds_up + is_dud, showed)
    else:
        then = Ending.MISS if showed else Ending.PASS
    return Step(then, before, after) if card.new else Step(then)


def face_down(rules: SetUp, attempt: Attempt, counts: Counts) -> Iterator[tuple[Card, Any]]:
    """The cards that may be turned next, and how many there are of each, which may be 0."""
    held = attempt.key
    for side in _sides(rules, attempt):
        for key, keys in counts.items():
            if key.new[side]:
                yield Card(side, True, key), (keys - (key == held)) * key.new[side]
            if key.known[side] and not attempt.face_up:
                yield Card(side, False, key), keys * key.known[side]
        if attempt.face_up:
            up = 0 if rules.sides else attempt.face_up - attempt.duds_up
            known = sum(keys * key.known[side] for key, keys in counts.items())
            yield Card(side, False), known - (held.known[side] if held else up)
            if held and held.new[side]:
                yield Card(side, True, held, like_the_first=True), held.new[side]
            if held and held.known[side] > up:
                yield Card(side, False, held, like_the_first=True), held.known[side] - up


def every_flip(rules: SetUp, attempt: Attempt, counts: Counts) -> dict[Card, Draw]:
    """A player picks a known card, or only the side of a new one.

    Cards that are named together may as well be turned with the known ones first. Once a new one
    has shown its face no choice is left, so none can depend on that face.
    """
    flips: dict[Card, Draw] = {}
    only_new = rules.together and attempt.showed_a_card
    for card, cards in face_down(rules, attempt, counts):
        if only_new and not card.new:
            continue
        flips.setdefault(Card(card.side, True) if card.new else card, []).append((card, cards))
    return flips


def flip_of_level_9(rules: SetUp, attempt: Attempt, counts: Counts) -> Draw:
    """Any card of a known group, or else any new card, or else any card."""
    cards = list(face_down(rules, attempt, counts))
    to_take = [(card, count) for card, count in cards if is_sure_to_match(rules, attempt, card)]
    no_group = sum(count for _, count in to_take) == 0
    new = [(card, count * no_group) for card, count in cards if card.new]
    stuck = no_group & (sum(count for _, count in new) == 0)
    return [*to_take, *new, *((card, count * stuck) for card, count in cards if not card.new)]


def is_sure_to_match(rules: SetUp, attempt: Attempt, card: Card) -> bool:
    """Whether this card and all the others that its match needs are known."""
    if card.new or card.key is None or (attempt.face_up and not card.like_the_first):
        return False
    if rules.together and attempt.showed_a_card:
        return False
    return min(card.key.known) > 0 if rules.sides else card.key.known[0] >= rules.group_size


def _sides(rules: SetUp, attempt: Attempt) -> tuple[int, ...]:
    if not rules.sides:
        return (0,)
    return (1 - attempt.first_side,) if attempt.face_up else (0, 1)


def _plus(cards: BySide, more: BySide, times: int = 1) -> BySide:
    return cards[0] + times * more[0], cards[1] + times * more[1]

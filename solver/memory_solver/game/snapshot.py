"""A game in progress as plain data, and the refusal of one that no game could have led to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from memory_solver.errors import SetupError, number, whole
from memory_solver.game.cards import Face
from memory_solver.game.deck import Deck


class Seen(NamedTuple):
    position: int
    card: Face


class Peeked(NamedTuple):
    position: int
    card: Face
    player: int
    turn: int | None = None
    """As in `seen_turns`. None is the turn in progress."""


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """All that is needed to go on with a game."""

    player: int = 0
    scores: Sequence[int] = ()
    taken: Sequence[int] = ()
    face_up: int | None = None
    """The first card of the attempt in progress."""
    seen: Sequence[Seen] = ()
    """Every position ever in view, once, by its latest flip, oldest first."""
    face_up_seen_before: bool = False
    last_miss_seen_before: bool = False
    """The last attempt was a miss on cards that had all been seen before."""
    last_miss_at_ms: float | None = None
    flips_made: int = 0
    also_face_up: Sequence[int] = ()
    """The attempt's further cards, where a group is more than a pair."""
    left: Sequence[int] = ()
    """The players who have left."""
    # These two only date the cards, for a level's forgetting. The table is the same without them.
    round: int = field(default=0, compare=False)
    seen_turns: Sequence[int] = field(default=(), compare=False)
    """For each of `seen`, the turn in which it was last in view: round * players + player."""
    peeks: Sequence[Peeked] = ()
    """The lying cards that one player has been shown since everyone last saw them."""
    never_seen: int | None = field(default=None, compare=False)
    """How many lying cards are known not to have been shown to anyone. It tells a whole `seen`
    from one that was cut short."""


def tells_all_that_was_seen(start: Snapshot, unlisted: int) -> bool:
    """`unlisted` is how many lying cards it has in neither `seen` nor `peeks`."""
    if start.never_seen is not None:
        return start.never_seen == unlisted
    # One that release 1 gave out has a turn for every card seen, and has seen the taken ones.
    seen = {position for position, _ in start.seen}
    return len(start.seen_turns) == len(seen) and seen > set(start.taken)


def with_taken_cards(board: Sequence[Face | None], start: Snapshot) -> list[Face | None]:
    """After a shuffle a taken card's place may be empty. The snapshot has seen what lay there."""
    taken = set(start.taken)
    faces = {position: card for position, card in start.seen if position in taken}
    return [faces.get(at) if face in (None, "") else face for at, face in enumerate(board)]


def restore(start: Snapshot, deck: Deck) -> Snapshot:
    """Lays the snapshot out on a fresh deck. Returns it with all that was left out filled in."""
    players = deck.rules.players
    player, round = whole(start.player, "start.player"), whole(start.round, "start.round")
    _check_seat(player, deck, "start.player")
    if start.last_miss_at_ms is not None:
        number(start.last_miss_at_ms, "start.last_miss_at_ms")
    _take(start, deck)
    scores = _scores(start, deck)
    now = round * players + player
    turns = dict(zip(_learn_seen(start, deck), _turns(start, now), strict=True))
    face_up = _face_up(start, deck)
    for position in face_up:
        # The face-up cards are the latest flips, wherever the list has them.
        turns.pop(position, None)
        turns[position] = now
    return replace(
        start,
        player=player,
        scores=scores,
        face_up=face_up[0] if face_up else None,
        seen=[Seen(position, deck.cards[position].face) for position in turns],
        flips_made=whole(start.flips_made, "start.flips_made"),
        also_face_up=face_up[1:],
        left=_left(start, players),
        round=round,
        seen_turns=list(turns.values()),
        peeks=[_peek(peek, deck, now, f"start.peeks[{i}]") for i, peek in enumerate(start.peeks)],
    )


def _check_seat(player: int, deck: Deck, field: str) -> None:
    if not 0 <= player < deck.rules.players:
        raise SetupError(field, f"there is no such player; give 0 to {deck.rules.players - 1}")


def _position(given: int, deck: Deck, field: str) -> int:
    position = whole(given, field)
    if not deck.was_dealt(position):
        cure = f"give a card's position, 0 to {deck.cells - 1}"
        if field.startswith("start.taken") and 0 <= position < deck.cells:
            cure = "if one was taken from there, give its face in board or in start.seen"
        raise SetupError(field, f"no card was dealt at {position}; {cure}")
    return position


def _take(start: Snapshot, deck: Deck) -> None:
    taken: set[int] = set()
    for index, given in enumerate(start.taken):
        field = f"start.taken[{index}]"
        if (position := _position(given, deck, field)) in taken:
            raise SetupError(field, f"position {position} is listed twice; list it once")
        taken.add(position)
    if not _whole_groups(taken, deck):
        groups = (
            "pairs; list both cards" if deck.rules.group_size == 2 else "groups; list all cards"
        )
        raise SetupError("start.taken", f"these cards do not form {groups} of each")
    deck.take(taken)


def _whole_groups(positions: Iterable[int], deck: Deck) -> bool:
    size, sides = deck.rules.group_size, deck.rules.sides
    counts, on_side_one = Counter[str | None](), Counter[str | None]()
    for position in positions:
        card = deck.cards.get(position)
        if card and card.dud:
            return False
        key = card.key if card else None
        counts[key] += 1
        on_side_one[key] += bool(sides is not None and sides[position])
    return counts.total() <= size * deck.groups_dealt and all(
        count % size == 0 and (sides is None or count == 2 * on_side_one[key])
        for key, count in counts.items()
    )


def _scores(start: Snapshot, deck: Deck) -> list[int]:
    players, pairs = deck.rules.players, deck.groups_dealt - deck.groups_left
    scores = [whole(score, "start.scores") for score in start.scores]
    if pairs and players > 1 and not scores:
        raise SetupError(
            "start.scores", "start.taken needs it; say how many matches each player has made"
        )
    scores = scores or [pairs] * players
    if len(scores) != players or min(scores) < 0:
        raise SetupError("start.scores", f"give {players} scores of 0 or more, one for each player")
    if sum(scores) != pairs:
        taken = f"start.taken holds {pairs} {deck.rules.group_name}(s)"
        raise SetupError(
            "start.scores", f"they add up to {sum(scores)}, but {taken}; make them agree"
        )
    return scores


def _learn_seen(start: Snapshot, deck: Deck) -> Iterable[int]:
    seen: dict[int, None] = {}
    for index, (given, written) in enumerate(start.seen):
        field = f"start.seen[{index}]"
        if (position := _position(given, deck, field)) in seen:
            raise SetupError(field, f"position {position} is listed twice; keep its latest flip")
        _learn(position, written, deck, field)
        seen[position] = None
    return seen


def _learn(position: int, written: Face, deck: Deck, field: str) -> None:
    card = deck.reader.read(written, f"{field}.card")
    if position in deck.cards and not card.could_be(deck.cards[position]):
        raise SetupError(field, f"the board has another card at {position}; make them agree")
    if cause := deck.why_impossible(position, card):
        raise SetupError(field, f"{cause}; correct the card, or the deck's size")
    deck.learn(position, card)


def _peek(peek: Peeked, deck: Deck, now: int, field: str) -> Peeked:
    position, player = _position(peek.position, deck, field), whole(peek.player, f"{field}.player")
    _check_seat(player, deck, f"{field}.player")
    if position in deck.taken:
        raise SetupError(field, f"the card at {position} is taken; list it in start.seen")
    _learn(position, peek.card, deck, field)
    turn = now if peek.turn is None else min(whole(peek.turn, f"{field}.turn"), now)
    return Peeked(position, peek.card, player, turn)


def _turns(start: Snapshot, now: int) -> list[int]:
    count = len(start.seen)
    if len(start.seen_turns) == count:
        return [min(whole(turn, "start.seen_turns"), now) for turn in start.seen_turns]
    # The list was written or edited by hand. Two cards a turn is a fair guess at their age.
    return [now - 1 - newer // 2 for newer in reversed(range(count))]


def _face_up(start: Snapshot, deck: Deck) -> list[int]:
    if len(start.also_face_up) > (0 if start.face_up is None else deck.rules.group_size - 2):
        cause = "an attempt cannot have these cards face up"
        raise SetupError("start.also_face_up", f"{cause}; give the first as face_up, or group_size")
    face_up: list[int] = []
    for given in () if start.face_up is None else (start.face_up, *start.also_face_up):
        field = "start.also_face_up" if face_up else "start.face_up"
        position = _position(given, deck, field)
        if position in deck.taken:
            raise SetupError(
                field, f"the card at {position} is taken; give one that is on the table"
            )
        if position in face_up:
            raise SetupError(field, f"position {position} is listed twice; list it once")
        if position not in deck.cards:
            raise SetupError(field, f"the face at {position} is unknown; add it to start.seen")
        face_up.append(position)
    return face_up


def _left(start: Snapshot, players: int) -> list[int]:
    left = sorted({whole(player, "start.left") for player in start.left})
    if start.player in left or not all(0 <= player < players for player in left):
        cure = f"give players from 0 to {players - 1}, but not start.player, who is on"
        raise SetupError("start.left", f"one of these cannot have left; {cure}")
    return left

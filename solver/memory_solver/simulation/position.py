"""A table as the compiled loop takes it: what each seat has seen, without faces or places."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from memory_solver.errors import InputError
from memory_solver.game.setup import LaidCard, SetUp
from memory_solver.game.snapshot import NEVER
from memory_solver.game.state import GameState
from memory_solver.models.memory import Memory
from memory_solver.simulation.game_loop import MAX_CARDS
from memory_solver.simulation.glimpses import FORGOTTEN, Glimpse, Viewer


class CannotPlayOut(InputError):
    """The game does not say enough, or is too large."""


class Position(NamedTuple):
    """It holds only what the players have been shown, and a snapshot gives the same one.

    Its seats are the players who have not left, in turn order from the one who is on.
    """

    rules: SetUp
    cards: tuple[LaidCard, ...]
    """Those on the table. A key's cards lie together, and the key that was seen last comes last."""
    ages: tuple[tuple[int, ...], ...]
    """By seat and card: the turns that the seat has started since it saw the card, or NEVER."""
    scores: tuple[int, ...]
    opening: tuple[int, ...] = ()
    """The first attempt's cards. -1 - side stands for any there that the mover has not seen."""
    after_pass: bool = False
    matches: int = 0
    """Those that the mover has made in this turn."""

    @classmethod
    def fresh(cls, board: SetUp, seats: int) -> "Position":
        ages = (0 if board.preview else NEVER,) * board.cards
        return cls(board, tuple(board.laid_out()), (ages,) * seats, (0,) * seats)

    @classmethod
    def of(
        cls,
        state: GameState,
        memories: Mapping[int, Memory],
        then: int | None = None,
        changed: Collection[int] = (),
    ) -> "Position":
        """`memories` are those of the players who go by a table, and `then` is one more card to
        turn. The `changed` players will not play on at the level that they have played at."""
        if (make_up := state.deck.make_up()) is None:
            cause = "what is left to play depends on which cards were taken"
            raise CannotPlayOut("start.seen", f"{cause}; list those here too, with their faces")
        if (count := len(state.deck.on_table)) > MAX_CARDS:
            cause = f"{count} cards are too many to play out"
            raise CannotPlayOut("board", f"{cause}; give at most {MAX_CARDS}")
        seats, size = seats_in_turn(state), state.rules.group_size
        viewers = [Viewer(state, seat, memories.get(seat), seat in changed) for seat in seats]
        opening = state.face_up if then is None else (*state.face_up, then)
        keys = sorted(_keys(state, viewers, opening))
        laid = [(key, card) for key, cards in enumerate(keys) for card in cards]
        places = {card.turned: index for index, (_, card) in enumerate(laid)}
        return cls(
            state.deck.set_up._replace(make_up=make_up),
            tuple(LaidCard(key, card.side, card.dud) for key, card in laid),
            tuple(_ages(keys, seat, size) for seat in range(len(seats))),
            tuple(state.scores[seat] for seat in seats),
            tuple(places.get(n, -1 - state.deck.side(at)) for n, at in enumerate(opening)),
            state.player in memories
            and (memories[state.player].after_pass or state.last_miss_seen_before is None),
            sum(state.seen.get(at) == state.turn for at in state.deck.taken) // size,
        )


def seats_in_turn(state: GameState) -> list[int]:
    playing = state.playing
    on = playing.index(state.player)
    return playing[on:] + playing[:on]


class _Card(NamedTuple):
    """All that tells one card from another. Cards sort by it, and keys by their first card."""

    last_seen: float
    side: int
    dud: bool
    glimpses: tuple[Glimpse, ...]
    """By seat."""
    turned: int
    """Its place in the opening, if the mover knows which card it is. Otherwise -1."""


def _keys(state: GameState, viewers: list[Viewer], opening: tuple[int, ...]) -> list[list[_Card]]:
    """Each key's cards, the latest first. A dud matches nothing, so it is a key to itself."""
    deck, sides = state.deck, 1 + (state.rules.sides is not None)

    def card_at(at: int | None, side: int, dud: bool) -> _Card:
        glimpses = tuple(viewer.glimpse(at) for viewer in viewers)
        ages = [state.age(at, viewer.player) for viewer in viewers]
        newest = min((age for age in ages if age != NEVER), default=float("inf"))
        is_known = at in opening and (at in state.in_view or glimpses[0].age != NEVER)
        return _Card(-newest, side, dud, glimpses, opening.index(at) if is_known else -1)

    def whole(size: int, seen: list[_Card]) -> list[_Card]:
        missing = (size // sides - sum(card.side == side for card in seen) for side in range(sides))
        rest = [card for side, count in enumerate(missing) for card in [unseen[side]] * count]
        return sorted(seen + rest, reverse=True)

    unseen = [card_at(None, side, False) for side in (0, 1)]
    by_key: defaultdict[str, list[_Card]] = defaultdict(list)
    duds: list[_Card] = []
    shown = state.seen.keys() | state.peeks if state.previewed_in is None else deck.cards.keys()
    for at in deck.on_table.intersection(shown):
        face = deck.cards[at]
        (duds if face.dud else by_key[face.key]).append(card_at(at, deck.side(at), face.dud))
    for side, count in enumerate(deck.duds):
        duds += [unseen[side]._replace(dud=True)] * (count - sum(d.side == side for d in duds))
    sizes = Counter(dict(deck.make_up() or ())) - Counter(map(deck.cards_left, by_key))
    return [
        *(whole(deck.cards_left(key), cards) for key, cards in by_key.items()),
        *(key for size, count in sizes.items() for key in [whole(size, [])] * count),
        *([dud] for dud in duds),
    ]


def _ages(keys: list[list[_Card]], seat: int, group_size: int) -> tuple[int, ...]:
    """A player who has missed since they saw a whole group had lost some of it. That is taken to be
    a card that they have now turned again, or else the oldest."""
    ages: list[int] = []
    for cards in keys:
        first = len(ages)
        ages += [card.glimpses[seat].age for card in cards]
        passed = [n for n, card in enumerate(cards) if card.glimpses[seat].missed_since]
        if len(passed) >= group_size:
            passed.sort(key=lambda n: not seat and cards[n].turned >= 0)
            for index in passed[group_size - 1 :]:
                ages[first + index] = FORGOTTEN
    return tuple(ages)

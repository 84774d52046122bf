"""Goes on from a snapshot, and refuses one that no game could have led to."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from memory_solver.errors import SetupError, number, whole
from memory_solver.game.base_state import BaseGameState
from memory_solver.game.cards import Face
from memory_solver.game.deck.base import Deck
from memory_solver.game.looks import MOST_HINTS, Showing
from memory_solver.game.observations import SHOWN, Peek
from memory_solver.game.snapshot import NEVER, Peeked, Snapshot


def resume(state: BaseGameState, start: Snapshot) -> None:
    """Lays the snapshot out on a fresh state."""
    deck = state.deck
    state.player = whole(start.player, "start.player")
    state.round = whole(start.round, "start.round")
    state.turn = state.round * deck.rules.players + state.player
    _check_seat(state.player, deck, "start.player")
    state.left = tuple(_left(start, deck.rules.players))
    if start.last_miss_at_ms is not None:
        state.last_miss_at_ms = number(start.last_miss_at_ms, "start.last_miss_at_ms")
    _take(start, deck)
    state.scores = _scores(start, deck)
    state.seen = dict(zip(_learn_seen(start, deck), _turns(start, state), strict=True))
    for index, (given, written) in enumerate(start.named):
        field = f"start.named[{index}]"
        _learn(_position(given, deck, field), written, deck, field)
    state.ended = bool(start.ended)
    state.face_up = () if state.ended else tuple(_face_up(start, deck))
    for position in state.face_up:
        if not deck.rules.together:
            # The face-up cards are the latest flips, wherever the list has them.
            state.seen.pop(position, None)
            state.seen[position] = state.turn
        elif not (start.named or start.face_up_seen_before):
            state.seen.pop(position, None)  # It was listed only to give its face.
    state.face_up_seen_before = bool(state.face_up) and start.face_up_seen_before
    state.face_up_ages = _face_up_ages(start, len(state.in_view), deck.rules.players)
    state.last_miss_seen_before = start.last_miss_seen_before if start.seen else False
    state.flips_made = whole(start.flips_made, "start.flips_made")
    _show_again(state, start)
    _restore_previews(state, start)
    state.history_known = _lists_all_that_was_seen(start, state.unlisted)


def _show_again(state: BaseGameState, start: Snapshot) -> None:
    """Players catch up from the observations, so each card that was seen gets one, oldest first."""
    views = state.observations
    views += [(at, card.key, SHOWN, turn) for at, card, turn in state.cards_seen(None)]
    for index, given in enumerate(start.peeks):
        at, player, turn = _peek(given, state, f"start.peeks[{index}]")
        state.note_peek(at, player, turn)
        views.append((at, state.deck.cards[at].key, Peek(player), turn))
    if start.peeks:
        views.sort(key=lambda view: (view[0] in state.in_view, view[3]))


def _restore_previews(state: BaseGameState, start: Snapshot) -> None:
    previews, deck = state.previews, state.deck
    for index, given in enumerate(start.previews):
        field, player = f"start.previews[{index}]", given.player
        if player is not None:
            _check_seat(player := whole(player, f"{field}.player"), deck, f"{field}.player")
        flips_made = whole(given.flips_made, f"{field}.flips_made", least=NEVER)
        showing = Showing(_turn(given.turn, state, f"{field}.turn"), player, flips_made)
        for at in (_position(each, deck, f"{field}.positions") for each in given.positions):
            # An app may have cut `seen` short, or kept the peeks to itself.
            if at in deck.on_table and state.last_seen(at, player) is not None:
                previews.add(at, showing, previews.of_card.get(at, ()))
        if flips_made != NEVER:
            previews.sizes[showing] = whole(given.cards, f"{field}.cards", least=1)

    now, latest = state.turn_of_a_show, reversed(state.seen)
    since_a_match = takewhile(lambda at: state.seen[at] >= now and at not in deck.taken, latest)
    state.hinted = list({*since_a_match, *state.peeks})
    # A snapshot that lacks its `previews` still dates their cards before the first turn.
    if -1 in start.seen_turns and not (start.previews or state.left):
        first = [at for at, turn in state.seen.items() if turn == -1 and at in deck.on_table]
        for at in first if len(first) > MOST_HINTS else ():
            previews.add(at, Showing(-1, None, 0), state.history(at)[1:])


def _lists_all_that_was_seen(start: Snapshot, unlisted: int) -> bool:
    if start.never_seen is not None:
        return start.never_seen == unlisted
    # One that release 1 gave out has a turn for every card seen, and has seen the taken ones.
    seen = {position for position, _ in start.seen}
    return len(start.seen_turns) == len(seen) and seen > set(start.taken)


def _check_seat(player: int, deck: Deck, field: str) -> None:
    if not 0 <= player < deck.rules.players:
        raise SetupError(field, f"there is no such player; give 0 to {deck.rules.players - 1}")


def _position(given: int, deck: Deck, field: str) -> int:
    position = whole(given, field)
    if not deck.was_dealt(position):
        cure = f"give a card's position, 0 to {deck.cells - 1}"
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
        cause = f"they add up to {sum(scores)}, but start.taken holds {pairs}"
        cure = "make them agree, and list the positions of the taken cards there"
        raise SetupError("start.scores", f"{cause} {deck.rules.group_name}(s); {cure}")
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


def _peek(peek: Peeked, state: BaseGameState, field: str) -> tuple[int, int, int]:
    deck = state.deck
    position, player = _position(peek.position, deck, field), whole(peek.player, f"{field}.player")
    _check_seat(player, deck, f"{field}.player")
    if position in deck.taken:
        raise SetupError(field, f"the card at {position} is taken; list it in start.seen")
    _learn(position, peek.card, deck, field)
    turn = state.turn if peek.turn is None else _turn(peek.turn, state, f"{field}.turn")
    return position, player, turn


def _turn(given: int, state: BaseGameState, field: str) -> int:
    """The way back from `turn_number`."""
    number = min(whole(given, field), state.turn)
    players = state.rules.players
    not_taken = ((state.turn - seat) // players - (number - seat) // players for seat in state.left)
    return number + sum(not_taken) if state.left else number


def _turns(start: Snapshot, state: BaseGameState) -> list[int]:
    count = len(start.seen)
    if len(start.seen_turns) == count:
        return [_turn(turn, state, "start.seen_turns") for turn in start.seen_turns]
    # The list was written or edited by hand. Two cards a turn is a fair guess at their age.
    return [state.turn - 1 - newer // 2 for newer in reversed(range(count))]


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


def _face_up_ages(start: Snapshot, cards: int, players: int) -> tuple[int, ...]:
    if len(start.face_up_ages) == cards:
        return tuple(whole(age, "start.face_up_ages", least=NEVER) for age in start.face_up_ages)
    # A card that had been seen at all was most likely seen in the last round.
    return (players if start.face_up_seen_before else NEVER,) * cards


def _left(start: Snapshot, players: int) -> list[int]:
    left = sorted({whole(player, "start.left") for player in start.left})
    if start.player in left or not all(0 <= player < players for player in left):
        cure = f"give players from 0 to {players - 1}, but not start.player, who is on"
        raise SetupError("start.left", f"one of these cannot have left; {cure}")
    return left

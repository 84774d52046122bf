"""The compiled loop for any rules, in which everyone takes a known group or turns new cards.

Players draw new cards at random, so the cards need no shuffling: those of one key lie together.
It restates the rules and the memory for speed. The tests replay its games past the referee.
"""

from typing import Any

import numpy as np

from memory_solver.simulation.chance import below, happens, start_stream
from memory_solver.simulation.matchup import MAX_CARDS
from memory_solver.simulation.results import CUT_OFF, FINISHED

ANY_SIDE = -1

# Records rather than arrays, since numba passes them as bare pointers.
GAME = np.dtype(
    [
        ("random", np.uint64),
        ("clock", np.int64),
        ("cards", np.int64),
        ("groups", np.int64),
        ("group_size", np.int64),
        ("turn_all", np.bool_),
        ("sides", np.bool_),
        ("extra_turn", np.bool_),
        ("preview", np.bool_),
        ("key", np.uint16, MAX_CARDS),
        ("side", np.uint8, MAX_CARDS),
        ("dud", np.uint8, MAX_CARDS),
        ("first_of_key", np.uint16, MAX_CARDS + 1),
        ("shown", np.uint16, MAX_CARDS),
        ("face_up", np.int64, 4),
    ],
    align=True,
)
MIND = np.dtype(
    [
        # Each side's cards: the new ones up to `new`, the remembered up to `lying`, then the taken.
        ("order", np.uint16, (2, MAX_CARDS)),
        ("place", np.uint16, MAX_CARDS),
        ("new", np.int64, 2),
        ("lying", np.int64, 2),
        ("known", np.int16, (2, MAX_CARDS)),
        ("last_seen", np.int64, MAX_CARDS),
        ("keys", np.int64),
        ("whole_keys", np.int64),
        ("capacity", np.int64),
        ("decay", np.float64),
    ],
    align=True,
)
Game = Any
Mind = Any


def _knows_a_group(game: Game, mind: Mind, card: int) -> Any:
    """Whether enough cards of this card's key are remembered for a match."""
    first, second = mind.known[0, game.key[card]], mind.known[1, game.key[card]]
    whole = min(first, second) > 0 if game.sides else first >= game.group_size
    return whole & (not game.dud[card])


def _remembers(game: Game, mind: Mind, card: int) -> Any:
    return mind.new[game.side[card]] <= mind.place[card] < mind.lying[game.side[card]]


def _move(game: Game, mind: Mind, card: int, place: int, change: int) -> None:
    """Puts the card at this place, as one more (1) or one fewer (-1) in memory."""
    side, key = game.side[card], game.key[card]
    other, vacated = mind.order[side, place], mind.place[card]
    mind.order[side, vacated], mind.place[other] = other, vacated
    mind.order[side, place], mind.place[card] = card, place
    mind.whole_keys -= _knows_a_group(game, mind, card)
    mind.known[side, key] += change
    mind.whole_keys += _knows_a_group(game, mind, card)
    mind.keys += change * (mind.known[0, key] + mind.known[1, key] == (change > 0))


def _forget(game: Game, mind: Mind, card: int) -> None:
    _move(game, mind, card, mind.new[game.side[card]], -1)
    mind.new[game.side[card]] += 1


def _forget_oldest_key(game: Game, mind: Mind) -> None:
    oldest = np.int64(game.key[_pick(game, mind, ANY_SIDE, False)])
    for side in range(2):
        for place in range(mind.new[side], mind.lying[side]):
            key = np.int64(game.key[mind.order[side, place]])
            oldest = key if mind.last_seen[key] < mind.last_seen[oldest] else oldest
    for card in range(game.first_of_key[oldest], game.first_of_key[oldest + 1]):
        if _remembers(game, mind, card):
            _forget(game, mind, card)


def _show(game: Game, minds: Any, card: int) -> None:
    game.clock += 1
    for mind in minds:
        mind.last_seen[game.key[card]] = game.clock
        if not _remembers(game, mind, card):
            mind.new[game.side[card]] -= 1
            _move(game, mind, card, mind.new[game.side[card]], 1)
            if mind.keys > mind.capacity:
                _forget_oldest_key(game, mind)


def _take(game: Game, minds: Any) -> None:
    for mind in minds:
        for index in range(game.group_size):
            card = game.face_up[index]
            mind.lying[game.side[card]] -= 1
            _move(game, mind, card, mind.lying[game.side[card]], -1)


def _start_turn(game: Game, mind: Mind) -> None:
    if mind.decay:
        for side in range(2):
            for place in range(mind.new[side], mind.lying[side]):
                if happens(game, mind.decay):
                    _forget(game, mind, mind.order[side, place])


def _pick(game: Game, mind: Mind, side: int, new: bool) -> Any:
    """A new card or a remembered one, each with the same chance."""
    first = (mind.new[0] if new else mind.lying[0] - mind.new[0]) * (side != 1)
    second = (mind.new[1] if new else mind.lying[1] - mind.new[1]) * (side != 0)
    at = below(game, first + second)
    side = int(at >= first)
    return np.int64(mind.order[side, at - side * first + (0 if new else mind.new[side])])


def _first_card(game: Game, mind: Mind) -> Any:
    while True:
        card = _pick(game, mind, ANY_SIDE, not mind.whole_keys)
        if not mind.whole_keys or _knows_a_group(game, mind, card):
            return card


def _next_card(game: Game, mind: Mind, up: int, alike: bool) -> Any:
    first = game.face_up[0]
    side = 1 - game.side[first] if game.sides else 0
    to_take = alike and _knows_a_group(game, mind, first)
    if not to_take and mind.new[side]:
        return _pick(game, mind, side, True)
    start, stop = game.first_of_key[game.key[first]], game.first_of_key[game.key[first] + 1]
    while True:
        card = start + below(game, stop - start) if to_take else _pick(game, mind, side, False)
        fits = _remembers(game, mind, card) and game.side[card] == side and not game.dud[card]
        for index in range(up):
            fits &= card != game.face_up[index]
        if fits:
            return card


def _deal(game: Game, minds: Any) -> None:
    for mind in minds:
        mind.new[0] = mind.new[1] = mind.keys = mind.whole_keys = 0
        for card in range(game.cards):
            side = game.side[card]
            mind.order[side, mind.new[side]], mind.place[card] = card, mind.new[side]
            mind.new[side] += 1
            mind.known[0, card] = mind.known[1, card] = 0
        mind.lying[0], mind.lying[1] = mind.new[0], mind.new[1]
    if game.preview:
        for card in range(game.cards):
            position = below(game, card + 1)
            game.shown[card] = game.shown[position]
            game.shown[position] = card
        for position in range(game.cards):
            _show(game, minds, game.shown[position])


def _play(game: Game, minds: Any, cap: int, scores: Any, log: Any) -> int:
    """Returns the attempts made. The log gets each card that is turned."""
    _deal(game, minds)
    player = attempts = flips = taken = 0
    _start_turn(game, minds[0])
    while taken < game.groups and attempts < cap:
        mind, up, alike = minds[player], 0, True
        while up < 2 or (up < game.group_size and (alike or game.turn_all)):
            card = _next_card(game, mind, up, alike) if up else _first_card(game, mind)
            game.face_up[up] = card
            alike &= game.key[card] == game.key[game.face_up[0]] and not game.dud[card]
            _show(game, minds, card)
            if len(log):
                log[flips] = card
            up, flips = up + 1, flips + 1
        attempts += 1
        if alike:
            _take(game, minds)
            scores[player] += 1
            taken += 1
        if not (alike and game.extra_turn):
            player = player + 1 if player + 1 < len(minds) else 0
            _start_turn(game, minds[player])
    return attempts


def play(games: Any, minds: Any, cap: int, seed: Any, first: int, rows: Any, log: Any) -> None:
    """Plays a game for each of the rows, which `Results.of` describes."""
    game = games[0]
    for index in range(len(rows)):
        start_stream(game, seed, first + index)
        row, taken = rows[index], 0
        row[0] = _play(game, minds, cap, row[2:], log)
        for player in range(len(minds)):
            taken += row[2 + player]
        row[1] = FINISHED if taken == game.groups else CUT_OFF

"""The compiled loop for two players on the pair deck, who may play by its tables.

Card c matches card c ^ 1, and its key is c >> 1. It restates the rules and the memory for speed.
The tests replay its games past the referee.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory_solver.models.pairs.moves import Move
from memory_solver.models.pairs.specs import MAX_PAIRS
from memory_solver.simulation.chance import below, happens, start_stream
from memory_solver.simulation.results import CUT_OFF, FINISHED, STALEMATE

PASS, ONE_NEW = int(Move.PASS), int(Move.ONE_NEW)
HEAD = MAX_PAIRS
"""Closes the ring of remembered keys: older than the oldest, and newer than the newest."""

# Records rather than arrays, since numba passes them as bare pointers.
MIND = np.dtype(
    [
        # Every card: the new ones up to `new`, the remembered ones up to `lying`, then the taken.
        # So a draw, or a move from one group to the next, takes constant time.
        ("order", np.uint16, 2 * MAX_PAIRS),
        ("place", np.uint16, 2 * MAX_PAIRS),
        ("new", np.uint16),
        ("lying", np.uint16),
        ("older", np.uint16, MAX_PAIRS + 1),
        ("newer", np.uint16, MAX_PAIRS + 1),
        ("keys", np.int64),
        ("capacity", np.int64),
        ("mean_capacity", np.int64),
        ("sigma", np.int64),
        ("decay", np.float64),
    ],
    align=True,
)
GAME = np.dtype(
    [
        ("random", np.uint64),
        ("deal", np.uint16, 2 * MAX_PAIRS),
        ("lead", np.int64),
        ("taken", np.int64),
        ("attempts", np.int64),
    ],
    align=True,
)
Card = Any
Mind = Any
GameState = Any
Moves = NDArray[np.int8]
"""By [player, n, k, lead, after a pass]. Past the end of k or lead, the last entry holds."""


def _draw(game: GameState, mind: Mind, start: int, stop: int, but: int) -> Any:
    """A random card from order[start:stop], other than the card at place `but`."""
    skips = (start <= but) & (but < stop)
    at = start + below(game, stop - start - skips)
    return mind.order[np.uint16(at + (skips & (at >= but)))]


def _move_to(mind: Mind, card: Card, place: int) -> None:
    other, vacated = mind.order[place], mind.place[card]
    mind.order[vacated], mind.place[other] = other, vacated
    mind.order[place], mind.place[card] = card, place


def _remembers(mind: Mind, card: Card) -> Any:
    return mind.place[card] >= mind.new


def _partner(card: Card) -> Any:
    return np.uint16(card ^ 1)


def _drop_key(mind: Mind, card: Card) -> None:
    key = np.uint16(card >> 1)
    older, newer = mind.older[key], mind.newer[key]
    mind.newer[older], mind.older[newer] = newer, older
    mind.keys -= 1


def _make_new(mind: Mind, card: Card) -> None:
    if _remembers(mind, card):
        _move_to(mind, card, mind.new)
        mind.new += 1


def _make_remembered(mind: Mind, card: Card) -> None:
    if not _remembers(mind, card):
        mind.new -= 1
        _move_to(mind, card, mind.new)


def _forget_oldest(mind: Mind) -> None:
    card = np.uint16(2 * mind.newer[HEAD])
    _drop_key(mind, card)
    _make_new(mind, card)
    _make_new(mind, _partner(card))


def _see(mind: Mind, card: Card) -> None:
    if _remembers(mind, card) | _remembers(mind, _partner(card)):
        _drop_key(mind, card)
    _make_remembered(mind, card)
    key, newest = np.uint16(card >> 1), mind.older[HEAD]
    mind.older[key], mind.newer[key] = newest, HEAD
    mind.newer[newest] = mind.older[HEAD] = key
    mind.keys += 1
    if mind.keys > mind.capacity:
        _forget_oldest(mind)


def _take(mind: Mind, first: Card) -> None:
    if _remembers(mind, first):
        _drop_key(mind, first)
    for card in (first, _partner(first)):
        _make_remembered(mind, card)
        mind.lying -= 1
        _move_to(mind, card, mind.lying)


def _start_turn(game: GameState, mind: Mind) -> None:
    if mind.sigma:
        swing = below(game, 2 * mind.sigma + 1) - mind.sigma
        mind.capacity = max(2, mind.mean_capacity + swing)
        while mind.keys > mind.capacity:
            _forget_oldest(mind)
    if mind.decay:
        for place in range(mind.new, mind.lying):
            if happens(game, mind.decay):
                card = mind.order[place]
                _make_new(mind, card)
                if not _remembers(mind, _partner(card)):
                    _drop_key(mind, card)


def _known_pair(mind: Mind) -> Any:
    key = mind.older[HEAD]
    while not (_remembers(mind, np.uint16(2 * key)) & _remembers(mind, np.uint16(2 * key + 1))):
        key = mind.older[key]
    return np.uint16(2 * key)


def _deal(game: GameState, minds: Any, n: int) -> None:
    for card in range(2 * n):
        position = below(game, card + 1)
        game.deal[card] = game.deal[position]
        game.deal[position] = card
    for mind in minds:
        for position in range(2 * n):
            mind.order[position], mind.place[game.deal[position]] = game.deal[position], position
        mind.new = mind.lying = 2 * n
        mind.older[HEAD] = mind.newer[HEAD] = HEAD
        mind.keys, mind.capacity = 0, mind.mean_capacity


def _play(game: GameState, minds: Any, moves: Moves, n: int, cap: int, log: Any) -> int:
    """Two players who always remember the same cards may share one mind."""
    _deal(game, minds, n)
    mind, other, pairs = minds[0], minds[-1], n
    shared = len(minds) == 1
    reach = moves.shape[3] // 2
    player = lead = attempts = after_pass = 0
    ending = FINISHED
    _start_turn(game, mind)
    while n:
        if attempts == cap:
            ending = CUT_OFF
            break
        passes = False
        if mind.lying - mind.new > mind.keys:
            move, first = ONE_NEW, _known_pair(mind)
        else:
            k = mind.keys
            column = min(max(lead, -reach), reach) + reach
            move = moves[player, n, min(k, moves.shape[2] - 1), column, after_pass]
            passes = (move == PASS) & (k >= 2)
            if passes:
                first = _draw(game, mind, mind.new, mind.lying, -1)
            else:
                first = _draw(game, mind, 0, mind.new, -1)
        _see(mind, first)
        if not shared:
            _see(other, first)

        if _remembers(mind, _partner(first)):
            second = _partner(first)
        elif passes | ((move == ONE_NEW) & (mind.keys >= 2)):
            second = _draw(game, mind, mind.new, mind.lying, mind.place[first])
        else:
            second = _draw(game, mind, 0, mind.new, mind.place[first])
        if len(log):
            log[attempts, 0], log[attempts, 1] = first, second
        attempts += 1

        if second == _partner(first):
            _take(mind, first)
            if not shared:
                _take(other, first)
            n, lead, after_pass = n - 1, lead + 1, 0
        elif passes & (after_pass == 1):
            ending = STALEMATE
            break
        else:
            _see(mind, second)
            if not shared:
                _see(other, second)
            mind, other, player, lead, after_pass = other, mind, 1 - player, -lead, int(passes)
            _start_turn(game, mind)
    game.lead, game.taken, game.attempts = -lead if player else lead, pairs - n, attempts
    return ending


def play(
    games: Any,
    minds: Any,
    moves: Moves,
    n: int,
    cap: int,
    seed: Any,
    first: int,
    rows: Any,
    log: Any,
) -> None:
    """Plays a game for each of the rows, which `Results.of` describes."""
    game = games[0]
    for index in range(len(rows)):
        start_stream(game, seed, first + index)
        rows[index, 1] = _play(game, minds, moves, n, cap, log)
        rows[index, 0] = game.attempts
        rows[index, 2], rows[index, 3] = (
            (game.taken + game.lead) // 2,
            (game.taken - game.lead) // 2,
        )

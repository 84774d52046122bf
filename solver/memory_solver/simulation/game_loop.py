"""The compiled game loop. It restates the rules for speed, so the tests referee its games.

Players draw new cards at random, so the cards need no shuffling: those of one key lie together.
"""

from typing import Any

import numpy as np

from memory_solver.models.pairs.moves import Move
from memory_solver.simulation.results import CUT_OFF, FINISHED, LETTERS, STALEMATE

PASS, ONE_NEW, TWO_NEW = map(int, Move)
MATCH, NEW_MISS, REPEATED_MISS = LETTERS.encode()
MAX_CARDS = 4000
RING = MAX_CARDS
"""Closes the ring of remembered keys: older than the oldest, and newer than the newest."""
U = np.uint64
"""numba checks a signed index for being negative, which costs a third of the time."""

# Records rather than arrays, since numba passes them as bare pointers.
GAME = np.dtype(
    [
        ("random", np.uint64),
        ("cards", np.int64),
        ("groups", np.int64),
        ("group_size", np.int64),
        ("turn_all", np.bool_),
        ("sides", np.bool_),
        ("extra_turn", np.bool_),
        ("together", np.bool_),
        ("preview", np.bool_),
        # A real game: the mover's turn has begun, and each player tells a pass by their own memory.
        ("under_way", np.bool_),
        ("after_pass", np.bool_),
        # As in a Position, and then what `clues` gives.
        ("opening", np.int16, 4),
        ("opened", np.int64),
        ("taking", np.bool_),
        ("share_left", np.float64),
        ("key", np.uint16, MAX_CARDS),
        ("side", np.uint8, MAX_CARDS),
        ("dud", np.uint8, MAX_CARDS),
        # How many cards of its key a match takes from its side. A dud's is more than there are.
        ("needed", np.int16, MAX_CARDS),
        ("first_of_key", np.uint16, MAX_CARDS + 1),
        ("shown", np.uint16, MAX_CARDS),
        ("face_up", np.uint16, 4),
        ("ever_seen", np.uint8, MAX_CARDS),
    ],
    align=True,
)
MIND = np.dtype(
    [
        # Each side's cards: the new ones up to `new`, the remembered up to `lying`, then the taken.
        # So a draw, or a move from one part to the next, takes constant time.
        ("order", np.uint16, (2, MAX_CARDS)),
        ("place", np.uint16, MAX_CARDS),
        ("new", np.uint16, 2),
        ("lying", np.uint16, 2),
        ("known", np.int16, (MAX_CARDS, 2)),
        ("older", np.uint16, MAX_CARDS + 1),
        ("newer", np.uint16, MAX_CARDS + 1),
        ("keys", np.int64),
        ("whole_keys", np.int64),
        ("last_seen", np.uint16),
        ("room", np.int64),
        ("can_fill", np.bool_),
        # As in a Position.
        ("age", np.int32, MAX_CARDS),
        # The numbers of its Forgetting.
        ("capacity", np.int64),
        ("sigma", np.int64),
        ("decay", np.float64),
    ],
    align=True,
)
Game = Any
Mind = Any
Card = Any


def _random_bits(game: Game) -> Any:
    """SplitMix64."""
    game.random += U(0x9E3779B97F4A7C15)
    x = game.random
    x = (x ^ (x >> U(30))) * U(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> U(27))) * U(0x94D049BB133111EB)
    return x ^ (x >> U(31))


def _below(game: Game, count: Any) -> Any:
    return np.int64(((_random_bits(game) >> U(32)) * U(count)) >> U(32))


def _happens(game: Game, chance: float) -> Any:
    return (_random_bits(game) >> U(11)) * 2.0**-53 < chance


def _knows_a_group(game: Game, mind: Mind, card: Card) -> Any:
    """Whether enough cards of this card's key are remembered for a match."""
    key, side = game.key[card], game.side[card]
    own, other = mind.known[key, side], mind.known[key, U(side ^ 1)]
    return (own >= game.needed[card]) & (other >= game.sides)


def _remembers(game: Game, mind: Mind, card: Card) -> Any:
    """For a card on the table."""
    return mind.place[card] >= mind.new[game.side[card]]


def _holds(game: Game, mind: Mind, card: Card) -> Any:
    """For any card, taken or not."""
    return _remembers(game, mind, card) & (mind.place[card] < mind.lying[game.side[card]])


def _move(game: Game, mind: Mind, card: Card, place: Any) -> None:
    side = game.side[card]
    other, vacated = mind.order[side, place], mind.place[card]
    mind.order[side, vacated], mind.place[other] = other, vacated
    mind.order[side, place], mind.place[card] = card, place


def _count(game: Game, mind: Mind, card: Card, change: int) -> Any:
    """Counts one more card of its key in memory, or one fewer. Returns how many there are."""
    key, side = game.key[card], game.side[card]
    own, other = mind.known[key, side], mind.known[key, U(side ^ 1)]
    mind.known[key, side] = own + change
    decides = (own + (change > 0) == game.needed[card]) & (other >= game.sides)
    mind.whole_keys += change * decides
    return own + change + other


def _drop_key(mind: Mind, key: Any) -> None:
    mind.keys -= 1
    if mind.can_fill:
        older, newer = mind.older[key], mind.newer[key]
        mind.newer[older], mind.older[newer] = newer, older


def _forget(game: Game, mind: Mind, card: Card) -> None:
    _move(game, mind, card, mind.new[game.side[card]])
    mind.new[game.side[card]] += 1
    if not _count(game, mind, card, -1):
        _drop_key(mind, game.key[card])


def _forget_oldest_key(game: Game, mind: Mind) -> None:
    key = mind.newer[RING]
    _drop_key(mind, key)
    first, stop = game.first_of_key[key], game.first_of_key[U(key + 1)]
    if (stop - first == 2) & (mind.known[key, 0] == 1) & (not game.sides):
        # The usual case, and much quicker: one card of a pair.
        card = U(first + (not _holds(game, mind, first)))
        _move(game, mind, card, mind.new[0])
        mind.new[0], mind.known[key, 0] = mind.new[0] + 1, 0
        return
    mind.whole_keys -= _knows_a_group(game, mind, first)
    mind.known[key, 0] = mind.known[key, 1] = 0
    for index in range(first, stop):
        card, side = U(index), game.side[U(index)]
        # Every card is moved, if only to its own place: a branch here would be hard to predict.
        held = _holds(game, mind, card)
        _move(game, mind, card, mind.new[side] if held else mind.place[card])
        mind.new[side] += held


def _see(game: Game, mind: Mind, card: Card) -> None:
    key, side = game.key[card], game.side[card]
    if mind.known[key, 0] + mind.known[key, 1]:
        _drop_key(mind, key)
    if not _remembers(game, mind, card):
        mind.new[side] -= 1
        _move(game, mind, card, mind.new[side])
        _count(game, mind, card, 1)
    mind.keys += 1
    mind.last_seen = card
    if mind.can_fill:
        newest = mind.older[RING]
        mind.older[key], mind.newer[key] = newest, RING
        mind.newer[newest] = mind.older[RING] = key
        # The face-up card is in plain sight even with no room at all.
        if mind.keys > max(mind.room, 1):
            _forget_oldest_key(game, mind)


def _take(game: Game, mind: Mind) -> None:
    """The last card has not been shown to the mind, which would only lose it again."""
    for index in range(game.group_size):
        card = game.face_up[U(index)]
        side = game.side[card]
        if not _remembers(game, mind, card):
            mind.new[side] -= 1
            _move(game, mind, card, mind.new[side])
        elif not _count(game, mind, card, -1):
            _drop_key(mind, game.key[card])
        mind.lying[side] -= 1
        _move(game, mind, card, mind.lying[side])


def _start_turn(game: Game, mind: Mind) -> None:
    if not mind.room and mind.keys:
        _forget_oldest_key(game, mind)
    if mind.sigma:
        mind.room = max(2, mind.capacity + _below(game, 2 * mind.sigma + 1) - mind.sigma)
        while mind.keys > mind.room:
            _forget_oldest_key(game, mind)
    if mind.decay:
        for side in range(1 + game.sides):
            for place in range(mind.new[U(side)], mind.lying[U(side)]):
                if _happens(game, mind.decay):
                    _forget(game, mind, mind.order[U(side), U(place)])


def _pick(game: Game, mind: Mind, side: Any, new: bool) -> Card:
    """A new card of this side or a remembered one, each with the same chance."""
    start, stop = (0, mind.new[side]) if new else (mind.new[side], mind.lying[side])
    return mind.order[side, U(start + _below(game, stop - start))]


def _first_card(game: Game, mind: Mind, new: bool) -> Card:
    side = 0
    if game.sides:
        first = mind.new[0] if new else mind.lying[0] - mind.new[0]
        second = mind.new[1] if new else mind.lying[1] - mind.new[1]
        side = _below(game, first + second) >= first
    return _pick(game, mind, U(side), new)


def _card_of_a_known_group(game: Game, mind: Mind) -> Card:
    # Mostly there is just one, which the last card completed, and then no draw is needed.
    card = mind.last_seen
    known = mind.known[game.key[card], 0] + mind.known[game.key[card], 1]
    if mind.whole_keys > 1 or known > game.group_size or not _holds(game, mind, card):
        card = _first_card(game, mind, False)
    while not _knows_a_group(game, mind, card):
        card = _first_card(game, mind, False)
    return card


def _partner(game: Game, mind: Mind, first: Card, up: int) -> Card:
    """Any remembered card that goes on with the group."""
    start, stop = game.first_of_key[game.key[first]], game.first_of_key[U(game.key[first] + 1)]
    if stop - start == 2:
        return np.uint16(start + stop - 1 - first)
    while True:
        card = np.uint16(start + _below(game, stop - start))
        fits = _holds(game, mind, card) & (game.side[card] == game.side[first] ^ game.sides)
        for index in range(up):
            fits &= card != game.face_up[U(index)]
        if fits:
            return card


def _safe_card(game: Game, mind: Mind, side: Any, up: int) -> Card:
    """Any remembered card but a dud. The face-up ones are first moved out of the way."""
    start = np.int64(mind.new[side])
    for index in range(up * (not game.sides)):
        _move(game, mind, game.face_up[U(index)], U(start))
        start += 1
    while True:
        card = mind.order[side, U(start + _below(game, mind.lying[side] - start))]
        if not game.dud[card]:
            return card


def _opening_card(game: Game, mover: Mind, up: int) -> Card:
    """For a card that the mover has not seen, any such card will do."""
    if game.opening[up] >= 0:
        return np.uint16(game.opening[up])
    while True:
        card = np.uint16(_below(game, game.cards))
        fits = (mover.age[card] < 0) & (game.side[card] == -1 - game.opening[up])
        for index in range(up):
            fits &= card != game.face_up[U(index)]
        if fits:
            return card


def _deal(game: Game, mind: Mind) -> None:
    mind.new[0] = mind.new[1] = mind.keys = mind.whole_keys = mind.last_seen = 0
    mind.older[RING] = mind.newer[RING] = RING
    mind.room = mind.capacity
    for index in range(game.cards):
        card, side = U(index), game.side[U(index)]
        mind.order[side, mind.new[side]], mind.place[card] = card, mind.new[side]
        mind.new[side] += 1
        mind.known[card, 0] = mind.known[card, 1] = 0
    mind.lying[0], mind.lying[1] = mind.new[0], mind.new[1]
    for index in range(game.cards * (game.preview | game.under_way)):
        card = game.shown[U(index)]
        age = mind.age[card]
        if age == 0 or (age > 0 and _happens(game, (1 - mind.decay) ** age)):
            _see(game, mind, card)


def _follow_clues(game: Game, mover: Mind) -> None:
    """A mover who has opened at random remembered neither that card nor any whole group."""
    first = np.uint16(max(game.opening[0], 0))
    if game.opened and game.opening[0] >= 0 and _remembers(game, mover, first):
        _forget(game, mover, first)
    explores = game.opened and not game.taking
    for _ in range(mover.whole_keys):
        if explores or (game.share_left < 1 and not _happens(game, game.share_left)):
            _forget(game, mover, _card_of_a_known_group(game, mover))
    key = game.key[first]
    for card in range(game.first_of_key[key], game.first_of_key[U(key + 1)] * game.taking):
        if mover.age[card] >= 0:
            _see(game, mover, np.uint16(card))


def _letter(game: Game, up: int, matched: bool) -> int:
    seen_before = False
    for index in range(up):
        seen_before |= game.ever_seen[game.face_up[index]] > 0
        game.ever_seen[game.face_up[index]] = True
    return MATCH if matched else REPEATED_MISS if seen_before else NEW_MISS


def _play(game: Game, minds: Any, moves: Any, cap: int, row: Any, log: Any, letters: Any) -> None:
    """Players who always remember the same cards share one mind.

    `log` gets each card turned and `letters` one for each attempt, unless they are empty.

    `moves` is by [player, groups, keys, lead, after a pass]. Past an axis's end, the last holds.
    """
    for card in range(game.cards * game.preview):
        position = _below(game, card + 1)
        game.shown[card] = game.shown[position]
        game.shown[position] = card
    for index in range(len(minds)):
        _deal(game, minds[U(index)])
    if game.under_way and minds[0].decay:
        _follow_clues(game, minds[0])
    if len(letters):
        game.ever_seen[: game.cards] = game.preview
    players, most_groups, most_keys, leads, _ = moves.shape
    groups, mind, ending = game.groups, minds[0], FINISHED
    player = attempts = flips = 0
    lead, opened = row[2] - row[-1], game.opened
    passed, after_pass = False, game.after_pass
    if not game.under_way:
        _start_turn(game, mind)
    while groups:
        if attempts == cap:
            ending = CUT_OFF
            break
        move, passes = TWO_NEW, False
        # Cards that are named together make a known group only if the first was chosen for it.
        may_take = (mind.whole_keys > 0) | (not game.together)
        if mind.whole_keys:
            first = _card_of_a_known_group(game, mind)
        else:
            n, k = min(groups, most_groups - 1), min(mind.keys, most_keys - 1)
            column = min(max(lead + leads // 2, 0), leads - 1)
            move = moves[U(player), U(n), U(k), U(column), U(after_pass)]
            passes = (move == PASS) & (mind.keys >= 2)
            first = _first_card(game, mind, not passes)

        if opened:
            first, may_take = _opening_card(game, mind, 0), game.taking | (not game.together)
            passes &= _remembers(game, mind, first)

        card, up, alike = first, 0, True
        looks_like_a_pass = game.under_way | passes
        while True:
            game.face_up[U(up)], up = card, up + 1
            alike &= (game.key[card] == game.key[first]) & (game.dud[card] == 0)
            if len(log):
                log[flips], flips = card, flips + 1
            if alike & (up == game.group_size):
                break
            if game.under_way:  # Only two can play by a table, so this is the other one.
                looks_like_a_pass &= _remembers(game, minds[U(players - 1 - player)], card)
            for index in range(len(minds)):
                _see(game, minds[U(index)], card)
            if (up == game.group_size) | ((up > 1) & (not (alike | game.turn_all))):
                break
            side = U(game.side[first] ^ game.sides)
            plays_safe = passes | ((move == ONE_NEW) & (mind.keys >= 2))
            if up < opened:
                card = _opening_card(game, mind, up)
            elif alike & may_take & _knows_a_group(game, mind, first):
                card = _partner(game, mind, first, up)
            elif plays_safe | (mind.new[side] == 0):
                card = _safe_card(game, mind, side, up)
            else:
                card = _pick(game, mind, side, True)

        if len(letters):
            letters[attempts] = _letter(game, up, alike)
        attempts, opened = attempts + 1, 0
        if alike:
            for index in range(len(minds)):
                _take(game, minds[U(index)])
            row[U(2 + player)] += 1
            groups, lead = groups - 1, lead + 1
        elif passes & passed & after_pass:
            ending = STALEMATE
            break
        passed, after_pass = passes, looks_like_a_pass & (not alike)
        if not (alike and game.extra_turn):
            player, lead = player + 1 if player + 1 < players else 0, -lead
            mind = minds[U(min(player, len(minds) - 1))]
            _start_turn(game, mind)
    row[0], row[1] = attempts, ending


def play(
    games: Any,
    minds: Any,
    moves: Any,
    draws: Any,
    cap: int,
    seed: Any,
    first: int,
    rows: Any,
    log: Any,
    letters: Any,
) -> None:
    """Plays a game for each of the rows, which `Results.of` describes.

    Unless `draws` is empty, it has for each game every mind's decay, and then the two `clues`.
    """
    game = games[0]
    for index in range(len(rows)):
        # Each game has its own random stream, so it does not matter who plays it, or when.
        game.random = seed
        game.random = _random_bits(game) + U(first + index)
        game.random = _random_bits(game)
        if len(draws):
            for seat in range(len(minds)):
                minds[U(seat)].decay = draws[index, seat]
            game.taking, game.share_left = _happens(game, draws[index, -2]), draws[index, -1]
        _play(game, minds, moves, cap, rows[index], log, letters)
        letters = letters[rows[index, 0] :]

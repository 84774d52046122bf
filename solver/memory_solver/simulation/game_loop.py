"""The compiled game loop. It restates the rules for speed, so the tests referee its games.

Start reading at `_play`. A set of cards is a bit mask, in as many 64-bit words as the table needs.
Players draw new cards at random, so the cards need no shuffling: those of one key lie together.
`loop_records` describes `game` and `memory`. The code is all in one file, since numba's cache
notices changes to that file only.
"""

from typing import Any

import numpy as np

from memory_solver.models.pairs.moves import Move
from memory_solver.simulation.results import CUT_OFF, FINISHED, LETTERS, STALEMATE

PASS, ONE_NEW, TWO_NEW, TAKE = *map(int, Move), len(Move)
NEW, KNOWN, PARTNERS, UNSEEN = range(4)
"""The kinds of card that a player may choose among."""
MATCH, NEW_MISS, REPEATED_MISS = LETTERS.encode()
MAX_CARDS = 4000
RING = MAX_CARDS
"""Closes the ring of remembered keys: older than the oldest, and newer than the newest."""
U = np.uint64
"""numba checks a signed index for being negative, which costs a third of the time."""
NTH_BIT = np.array([sorted(range(8), key=lambda bit: ~byte >> bit & 1) for byte in range(256)], "B")
"""For each byte, the places of its set bits, and then the other places as padding."""
KEEP, TAKING, SHARE_LEFT, NOT_SEEN = range(4)
"""The first columns of `odds`: the chance to keep a card, the two `clues`, and a chance of 0."""
Game = Any
Memory = Any
Card = Any
Bits = Any


def _random_bits(game: Game) -> Bits:
    """SplitMix64."""
    game.random += U(0x9E3779B97F4A7C15)
    x = game.random
    x = (x ^ (x >> U(30))) * U(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> U(27))) * U(0x94D049BB133111EB)
    return x ^ (x >> U(31))


def _below(game: Game, count: Any) -> Any:
    return np.int64(((_random_bits(game) >> U(32)) * U(count)) >> U(32))


def _happens(game: Game, chance: float) -> Any:
    return np.int64(_random_bits(game) >> U(11)) < chance * 2.0**53


def _count(bits: Bits) -> Any:
    """The population count. The compiler knows this idiom, and makes one instruction of it."""
    bits -= (bits >> U(1)) & U(0x5555555555555555)
    bits = (bits & U(0x3333333333333333)) + ((bits >> U(2)) & U(0x3333333333333333))
    bits = (bits + (bits >> U(4))) & U(0x0F0F0F0F0F0F0F0F)
    return np.int64((bits * U(0x0101010101010101)) >> U(56))


def _words(game: Game) -> Any:
    """The length of a mask is part of the record's type, so a loop over one word compiles away."""
    return U(1 if len(game.choices) == 1 else game.words)


def _word(card: Card) -> Any:
    return U(card) >> U(6)


def _bit(card: Card) -> Bits:
    return U(1) << (U(card) & U(63))


def _lowest_bit(bits: Bits) -> Any:
    return U(_count(~bits & (bits - U(1))))


def _nth_bit(bits: Bits, skip: int) -> Any:
    """The place of the set bit that has this many below it."""
    place = U(0)
    for byte in range(1, 8):
        place += U(8) * U(_count(bits << U(64 - 8 * byte)) <= skip)
    skip -= _count(bits & (_bit(place) - U(1)))
    return place + NTH_BIT[bits >> place & U(255), U(skip)]


def _cards_before(card: Card, word: Any) -> Bits:
    return ~U(0) if word < _word(card) else _bit(card) - U(1) if word == _word(card) else U(0)


def _of_key(game: Game, key: Any, word: Any) -> Bits:
    first, stop = game.first_of_key[key], game.first_of_key[U(key + 1)]
    return _cards_before(stop, word) ^ _cards_before(first, word)


def _holds(memory: Memory, card: Card) -> Any:
    return memory.holds[_word(card)] & _bit(card) != 0


def _drop_key(memory: Memory, key: Any) -> None:
    older, newer = memory.older[key], memory.newer[key]
    memory.newer[older], memory.older[newer] = newer, older
    memory.keys -= 1


def _forget_down_to(game: Game, memory: Memory, keys: int) -> None:
    for _ in range(memory.keys - keys):
        key = memory.newer[RING]
        _drop_key(memory, key)
        memory.cards_of_key[key] = 0
        for card in range(game.first_of_key[key], game.first_of_key[U(key + 1)]):
            memory.holds[_word(card)] &= ~_bit(card)


def _forget(game: Game, memory: Memory, word: Any, cards: Bits) -> None:
    cards &= memory.holds[word]
    memory.holds[word] ^= cards
    while memory.can_fill and cards:
        key = game.key[word << U(6) | _lowest_bit(cards)]
        cards &= cards - U(1)
        memory.cards_of_key[key] -= 1
        if not memory.cards_of_key[key]:
            _drop_key(memory, key)


def _see(game: Game, memory: Memory, card: Card) -> None:
    is_new = not _holds(memory, card)
    memory.holds[_word(card)] |= _bit(card)
    if game.by_tables:  # Nobody else passes.
        memory.was_new = memory.was_new << U(1) | U(is_new)
    if memory.can_fill:
        key = game.key[card]
        if memory.cards_of_key[key]:
            _drop_key(memory, key)
        memory.cards_of_key[key] += is_new
        newest = memory.older[RING]
        memory.older[key], memory.newer[key] = newest, RING
        memory.newer[newest] = memory.older[RING] = key
        memory.keys += 1
        # The face-up card is in plain sight even with no room at all.
        _forget_down_to(game, memory, max(memory.capacity_now, 1))


def _fade(game: Game, memory: Memory, word: Any, cards: Bits, keep: float) -> None:
    """Keeps each of these cards with that chance, by one random mask.

    For each binary digit of the chance, lowest first, random bits are ORed in for a 1 and ANDed for
    a 0. The chance is first rounded to six digits, up or down at random so that its mean is exact.
    """
    chance, kept = (np.int64(keep * 2**32) + _below(game, 2**26)) >> 26, U(0)
    for digit in range(6):
        bits = _random_bits(game)
        kept = kept & bits | (kept | bits) & -U(chance >> digit & 1)
    _forget(game, memory, word, cards & ~kept if chance < 2**6 else U(0))


def _start_turn(game: Game, mover: Memory) -> None:
    if mover.sigma:
        mover.capacity_now = max(
            2, mover.capacity + _below(game, 2 * mover.sigma + 1) - mover.sigma
        )
    if mover.can_fill:
        _forget_down_to(game, mover, mover.capacity_now)
    for seat in range(U(game.memory_count)):
        memory = game.memories[seat]
        if memory.keep < 1:
            for word in range(_words(game)):
                _fade(game, memory, word, memory.holds[word], memory.keep)


def _offer_known_groups(game: Game, memory: Memory) -> Any:
    """Offers the held cards that make a match with held ones before them. Returns how many.

    Subtracting 1 changes a number's bits up to the lowest that is set. One subtraction does that in
    every key at once, since each key's last bit is set first, to stop the borrow.
    """
    count, cards = 0, memory.holds
    for _ in range(game.group_size - 1):
        count, borrow = 0, U(0)
        for word in range(_words(game)):
            bits = cards[word] & game.of_side[0, word] | game.lasts[word]
            ones = game.firsts[word] + borrow
            up_to_the_first, borrow = bits ^ (bits - ones), U(bits < ones)
            game.choices[word] = cards[word] & game.of_side[1, word] & ~up_to_the_first
            count += _count(game.choices[word])
        cards = game.choices
    return count


def _offer(game: Game, memory: Memory, kind: int, side: Any) -> Any:
    """Offers the face-down cards of this kind and side, or of any for -1. Returns how many."""
    count = 0
    for word in range(_words(game)):
        if kind == NEW:
            cards = ~memory.holds[word]
        elif kind == KNOWN:
            cards = memory.holds[word] & ~game.duds[word]
        elif kind == PARTNERS:
            cards = memory.holds[word] & _of_key(game, game.key[game.face_up[0]], word)
        else:
            cards = game.unseen[word]
        if side >= 0:
            cards &= game.of_side[U(side), word]
        game.choices[word] = cards & game.face_down[word]
        count += _count(game.choices[word])
    return count


def _draw(game: Game, count: int) -> Card:
    """One of the `count` cards on offer, each with the same chance."""
    skip, word = _below(game, count), U(0)
    while word + U(1) < _words(game) and skip >= _count(game.choices[word]):
        skip, word = skip - _count(game.choices[word]), word + U(1)
    bits = game.choices[word]
    place = _nth_bit(bits, skip) if count > 1 else _lowest_bit(bits)
    # The mask tells the compiler that the card is in this word, before its place is worked out.
    return word << U(6) | place & U(63)


def _move_by_table(game: Game, memory: Memory, moves: Any, player: int) -> Any:
    """For two on plain pairs. `tactics.Moves` has the axes. Past an axis's end, the last holds."""
    _, most_groups, most_known, leads, _ = moves.shape
    known, lead = _offer(game, memory, KNOWN, -1), game.scores[player] - game.scores[1 - player]
    n, k = min(game.groups_left, most_groups - 1), min(known, most_known - 1)
    column = min(max(lead + leads // 2, 0), leads - 1)
    move = np.int64(moves[U(player), U(n), U(k), U(column), U(game.after_pass)])
    return TWO_NEW if move == PASS and known < 2 else move


def _move_that_was_begun(game: Game, memory: Memory, move: int) -> int:
    if game.taking:
        return TAKE
    knows_it = game.opening[0] >= 0 and _holds(memory, game.opening[0])
    return move if move == ONE_NEW or (move == PASS and knows_it) else TWO_NEW


def _offer_opening_card(game: Game, memory: Memory) -> Any:
    """For a card that the mover has not seen, any such card will do."""
    card = game.opening[U(game.up)]
    if card < 0:
        return _offer(game, memory, UNSEEN, -1 - card)
    for word in range(_words(game)):
        game.choices[word] = _bit(card) if word == _word(card) else U(0)
    return 1


def _offer_next_cards(game: Game, memory: Memory, move: int, alike: bool) -> Any:
    first = game.face_up[0]
    side = np.int64(game.of_side[0, _word(first)] & _bit(first) != 0)  # The other one.
    # Cards that are named together make a known group only if the first was chosen for it.
    if alike and (move == TAKE or not game.together):
        count = _offer(game, memory, PARTNERS, side)
        if count >= game.group_size - game.up:
            return count
    if move in (PASS, ONE_NEW):
        return _offer(game, memory, KNOWN, side) or _offer(game, memory, NEW, side)
    return _offer(game, memory, NEW, side) or _offer(game, memory, KNOWN, side)


def _turn_cards(game: Game, mover: Memory, move: int, count: int) -> bool:
    """Makes an attempt, whose first `count` choices are on offer. Returns whether it matched."""
    game.up, alike = 0, True
    for _ in range(game.group_size):
        if game.up < game.opened and not game.attempts:
            count = _offer_opening_card(game, mover)
        elif game.up:
            count = _offer_next_cards(game, mover, move, alike)
        card = game.face_up[U(game.up)] = _draw(game, count)
        game.face_down[_word(card)] ^= _bit(card)
        game.up += 1
        for seat in range(U(game.memory_count)):
            _see(game, game.memories[seat], card)
        is_a_dud = game.duds[_word(card)] & _bit(card) != 0
        alike &= (game.key[card] == game.key[game.face_up[0]]) & (not is_a_dud)
        if game.up > 1 and not (alike or game.turn_all):
            break
    return alike


def _take_cards(game: Game) -> None:
    game.groups_left -= 1
    for word in range(_words(game)):
        for seat in range(U(game.memory_count)):
            _forget(game, game.memories[seat], word, ~game.face_down[word])
        game.on_table[word] = game.face_down[word]


def _turn_cards_back(game: Game) -> None:
    for word in range(_words(game)):
        game.face_down[word] = game.on_table[word]


def _letter(game: Game, matched: bool) -> int:
    seen_before = False
    for index in range(game.up):
        seen_before |= game.ever_seen[game.face_up[index]] > 0
        game.ever_seen[game.face_up[index]] = True
    return MATCH if matched else REPEATED_MISS if seen_before else NEW_MISS


def _follow_clues(game: Game, mover: Memory, share_left: float) -> None:
    """A mover who has opened at random remembered neither that card nor any whole group."""
    if game.opened and not game.taking:
        share_left = 0.0
    first = U(max(game.opening[0], 0))
    if game.opened and game.opening[0] >= 0:
        _forget(game, mover, _word(first), _bit(first))
    _offer_known_groups(game, mover)
    for word in range(_words(game)):
        _fade(game, mover, word, game.choices[word], share_left)
    if game.taking:
        key = game.key[first]
        for card in range(game.first_of_key[key], game.first_of_key[U(key + 1)]):
            if mover.column[card] != NOT_SEEN:
                _see(game, mover, U(card))


def _deal(game: Game, odds: Any) -> None:
    """Lays the cards out, and draws each player's level and what they remember."""
    game.attempts, game.groups_left, game.after_pass = 0, game.groups, game.starts_after_pass
    for player in range(U(game.players)):
        game.scores[player] = game.starting_scores[player]
    for word in range(_words(game)):
        game.face_down[word] = game.on_table[word] = game.of_side[0, word] | game.of_side[1, word]
    if game.preview:  # In a random order, which matters to a memory that can fill.
        for index in range(game.cards):
            place = _below(game, index + 1)
            game.shown[index] = game.shown[place]
            game.shown[place] = index
    for seat in range(game.memory_count):
        memory = game.memories[U(seat)]
        row = U(memory.first_row + _below(game, memory.rows))
        memory.keep, memory.capacity_now, memory.keys = odds[row, KEEP], memory.capacity, 0
        memory.older[RING] = memory.newer[RING] = RING
        for word in range(_words(game)):
            memory.holds[word] = 0
        if memory.can_fill:
            memory.cards_of_key[: game.cards] = 0
        for index in range(U(game.cards_shown)):
            card = U(game.shown[index])
            is_held = _happens(game, odds[row, memory.column[card]])
            if not memory.can_fill:  # Without a branch, which would be guessed wrong half the time.
                memory.holds[_word(card)] |= _bit(card) * U(is_held)
            elif is_held:
                _see(game, memory, card)
        if seat == 0:
            game.taking = _happens(game, odds[row, TAKING])
            if memory.keep < 1 and (game.opened or odds[row, SHARE_LEFT] < 1):
                _follow_clues(game, memory, odds[row, SHARE_LEFT])


def _play(game: Game, moves: Any, log: Any, letters: Any) -> int:
    """Plays a dealt game, and says how it ended.

    Unless they are empty, `log` gets the cards of each attempt, and `letters` a letter for each.
    """
    player, mover, last_move = 0, game.memories[0], TWO_NEW
    turn_is_new = not game.under_way
    while game.groups_left:
        if game.attempts == game.most_attempts:
            return CUT_OFF
        if turn_is_new:
            _start_turn(game, mover)
        move, count = TAKE, _offer_known_groups(game, mover)
        if not count:
            move = _move_by_table(game, mover, moves, player) if game.by_tables else TWO_NEW
            count = _offer(game, mover, KNOWN if move == PASS else NEW, -1)
        if game.opened and not game.attempts:
            move = _move_that_was_begun(game, mover, move)
        matched = _turn_cards(game, mover, move, count)
        if len(log):
            for index in range(game.up):
                log[game.attempts, index] = game.face_up[index]
        if len(letters):
            letters[game.attempts] = _letter(game, matched)
        game.attempts += 1

        if matched:
            _take_cards(game)
            game.scores[U(player)] += 1
            if game.scores[U(player)] >= game.winning_score:
                break
        elif move == PASS and last_move == PASS and game.after_pass:
            return STALEMATE
        else:
            _turn_cards_back(game)
        turn_is_new = not (matched and game.extra_turn)
        if turn_is_new:
            player = player + 1 if player + 1 < game.players else 0
            mover = game.memories[U(min(player, game.memory_count - 1))]
        knew_the_cards = mover.was_new & (_bit(game.up) - U(1)) == 0
        game.after_pass = (knew_the_cards if game.under_way else move == PASS) & (not matched)
        last_move = move
    return FINISHED


def play(
    games: Any, odds: Any, moves: Any, first: int, rows: Any, enough: float, log: Any, letters: Any
) -> tuple[int, int]:
    """Plays game number `first` and the next into the rows, until it has made enough attempts.

    Returns how many games it has played, and their attempts.
    """
    game, attempts = games[0], 0
    for index in range(len(rows)):
        # Each game has its own random stream, so it does not matter who plays it, or when.
        game.random = game.seed
        game.random = _random_bits(game) + U(first + index)
        game.random = _random_bits(game)
        _deal(game, odds)
        if len(letters):
            game.ever_seen[: game.cards] = game.preview
        rows[index, 1] = _play(game, moves, log, letters)
        rows[index, 0] = game.attempts
        for player in range(game.players):
            rows[index, 2 + player] = game.scores[player]
        attempts += game.attempts
        if attempts >= enough:
            return index + 1, attempts
    return len(rows), attempts

"""The data of `game_loop`. It is in records, since numba passes those as bare pointers."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from memory_solver.game.rules import MAX_PLAYERS
from memory_solver.game.setup import LaidCard, SetUp
from memory_solver.simulation.game_loop import MAX_CARDS, U

RULES = ["group_size", "turn_all", "sides", "extra_turn", "together", "preview"]


def words_for(cards: int) -> int:
    return cards // 64 + 1


def new_game(rules: SetUp, cards: tuple[LaidCard, ...]) -> Any:
    """An array of one game, in which only the rules and the cards are filled in."""
    game, table = _table(rules, cards)
    games = np.empty(1, game)
    games.view(np.uint8)[: len(table)] = table
    return games


def set_mask(mask: Any, cards: Iterable[int]) -> None:
    bits = sum(1 << card for card in {*cards})
    mask[:] = np.frombuffer(bits.to_bytes(mask.nbytes, "little"), "<u8")


@lru_cache(maxsize=32)
def _table(rules: SetUp, cards: tuple[LaidCard, ...]) -> tuple[Any, Any]:
    """The type of game, and its first bytes. Without faces, all games of pairs share a few."""
    words = words_for(len(cards))
    kind = _game(1 if words == 1 else words_for(MAX_CARDS))
    games = np.zeros(1, kind)
    game, keys = games[0], [card.key for card in cards]
    stops = [stop for stop, (key, after) in enumerate(pairwise([*keys, -1]), 1) if key != after]
    duds = [index for index, card in enumerate(cards) if card.dud]
    for name in RULES:
        game[name] = getattr(rules, name)
    game["cards"], game["groups"], game["words"] = len(cards), rules.groups, words
    game["key"][: len(cards)], game["first_of_key"][1 : len(stops) + 1] = keys, stops
    set_mask(game["duds"], duds)
    set_mask(game["firsts"], [0, *stops[:-1], *duds])
    set_mask(game["lasts"], [*(stop - 1 for stop in stops), *duds])
    for side, mask in enumerate(game["of_side"]):
        set_mask(mask, (n for n, card in enumerate(cards) if card.side == side or not rules.sides))
    return kind, games.view(np.uint8)[: kind.fields["seed"][1]].copy()


@cache
def _game(words: int) -> Any:
    """numba compiles the loop once for each length of a mask."""
    table = [
        *((name, np.int64) for name in (*RULES, "cards", "groups", "words")),
        # `firsts` and `lasts` have one card of each key, and every dud, since it makes no group.
        *((name, U, (words,)) for name in ("duds", "firsts", "lasts")),
        # Without sides, every card is on both. With them, a key's cards of side 0 come first.
        ("of_side", U, (2, words)),
        ("key", np.uint16, MAX_CARDS),
        ("first_of_key", np.uint16, MAX_CARDS + 1),
    ]
    start = [
        ("seed", U),
        # A game ends at either of these.
        *((name, np.int64) for name in ("most_attempts", "winning_score")),
        # Players who always remember the same cards may share one memory.
        *((name, np.int64) for name in ("players", "memory_count")),
        # Whether anyone has tactics. The rest is as in a Position.
        *((name, np.bool_) for name in ("by_tables", "under_way", "starts_after_pass")),
        ("starting_scores", np.int64, MAX_PLAYERS),
        ("opened", np.int64),
        ("opening", np.int16, 4),
        # The cards that the first mover has not seen, for an opening with one of those.
        ("unseen", U, (words,)),
        # The cards that anyone may remember at the start, oldest first.
        ("cards_shown", np.int64),
        ("shown", np.uint16, MAX_CARDS),
    ]
    in_play = [
        ("random", U),
        *((name, np.int64) for name in ("groups_left", "attempts", "up")),
        *((name, np.bool_) for name in ("after_pass", "taking")),
        ("face_up", U, 4),
        ("scores", np.int64, MAX_PLAYERS),
        # `choices` are the cards on offer for the next draw.
        *((name, U, (words,)) for name in ("on_table", "face_down", "choices")),
        ("ever_seen", np.uint8, MAX_CARDS),
        ("memories", _memory(words), MAX_PLAYERS),
    ]
    return np.dtype([*table, *start, *in_play], align=True)


def _memory(words: int) -> Any:
    fields = [
        ("holds", U, (words,)),
        ("keep", np.float64),
        # A bit for each card that it has seen, the latest lowest: whether it did not hold it.
        ("was_new", U),
        # Each game draws one of this many rows of `odds`, from the first on.
        *((name, np.int64) for name in ("first_row", "rows")),
        # For each card, the column of `odds` with the chance of holding it at the start.
        ("column", np.uint16, MAX_CARDS),
        # Only a memory that can fill keeps its keys in order.
        ("can_fill", np.bool_),
        *((name, np.int64) for name in ("capacity", "sigma", "capacity_now", "keys")),
        *((name, np.uint16, MAX_CARDS + 1) for name in ("older", "newer", "cards_of_key")),
    ]
    return np.dtype(fields, align=True)

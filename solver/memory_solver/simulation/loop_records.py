"""The data of `game_loop`. It is in records, since numba passes those as bare pointers."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from memory_solver.game.rules import MAX_PLAYERS
from memory_solver.game.setup import LaidCard, SetUp
from memory_solver.simulation.game_loop import MAX_CARDS, U

WORDS = MAX_CARDS // 64 + 1
RULES = ["group_size", "turn_all", "sides", "extra_turn", "together", "preview"]

if unknown := {*SetUp._fields} - {"make_up", "duds", "dud_keys", *RULES}:
    raise NotImplementedError(f"the game loop does not play by the rule {min(unknown)}")

MEMORY = np.dtype(
    [
        ("holds", U, WORDS),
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
    ],
    align=True,
)
_TABLE = [
    *((name, np.int64) for name in (*RULES, "cards", "groups", "words")),
    # `firsts` and `lasts` have one card of each key, and every dud, since it makes no group.
    *((name, U, WORDS) for name in ("duds", "firsts", "lasts")),
    # Without sides, every card is on both. With them, a key's cards of side 0 come first.
    ("of_side", U, (2, WORDS)),
    ("key", np.uint16, MAX_CARDS),
    ("first_of_key", np.uint16, MAX_CARDS + 1),
]
GAME = np.dtype(
    [
        *_TABLE,
        ("seed", U),
        # A game ends at either of these.
        *((name, np.int64) for name in ("most_attempts", "winning_score")),
        # Players who always remember the same cards may share one memory.
        *((name, np.int64) for name in ("players", "memory_count")),
        ("by_tables", np.bool_),
        # As in a Position. Under way, each player tells a pass by their own memory.
        *((name, np.bool_) for name in ("under_way", "starts_after_pass")),
        ("starting_scores", np.int64, MAX_PLAYERS),
        ("opened", np.int64),
        ("opening", np.int16, 4),
        # The cards that the first mover has not seen, for an opening with one of those.
        ("unseen", U, WORDS),
        # The cards that anyone may remember at the start, oldest first.
        ("cards_shown", np.int64),
        ("shown", np.uint16, MAX_CARDS),
        # The rest changes as a game is played. `choices` are the cards on offer for the next draw.
        ("random", U),
        *((name, np.int64) for name in ("groups_left", "attempts", "up")),
        *((name, np.bool_) for name in ("after_pass", "taking")),
        ("face_up", U, 4),
        ("scores", np.int64, MAX_PLAYERS),
        *((name, U, WORDS) for name in ("on_table", "face_down", "choices")),
        ("ever_seen", np.uint8, MAX_CARDS),
        ("memories", MEMORY, MAX_PLAYERS),
    ],
    align=True,
)


def new_game(rules: SetUp, cards: tuple[LaidCard, ...]) -> Any:
    """An array of one GAME, in which only the rules and the cards are filled in."""
    games, table = np.empty(1, GAME), _table(rules, cards)
    games.view(np.uint8)[: len(table)] = table
    return games


def mask(cards: Iterable[int]) -> Any:
    return np.frombuffer(sum(1 << card for card in cards).to_bytes(8 * WORDS, "little"), "<u8")


@lru_cache(maxsize=32)
def _table(rules: SetUp, cards: tuple[LaidCard, ...]) -> Any:
    """As bytes. Cards have no faces here, so all games of pairs share a few tables."""
    tables = np.zeros(1, np.dtype(_TABLE, align=True))
    table, keys = tables[0], [card.key for card in cards]
    stops = [stop for stop, (key, after) in enumerate(pairwise([*keys, -1]), 1) if key != after]
    for name in RULES:
        table[name] = getattr(rules, name)
    table["cards"], table["groups"], table["words"] = len(cards), rules.groups, len(cards) // 64 + 1
    table["key"][: len(cards)], table["first_of_key"][1 : len(stops) + 1] = keys, stops
    table["duds"] = duds = mask(index for index, card in enumerate(cards) if card.dud)
    table["firsts"] = duds | mask([0, *stops[:-1]])
    table["lasts"] = duds | mask(stop - 1 for stop in stops)
    for side in (0, 1):
        own = (index for index, card in enumerate(cards) if card.side == side or not rules.sides)
        table["of_side"][side] = mask(own)
    return tables.view(np.uint8)

"""What one request may ask for. All are far above any real game."""

from memory_solver.game.looks import MOST_SHOWS_OF_A_CARD
from memory_solver.game.rules import MAX_PLAYERS

MAX_BODY_BYTES = 4 * 2**20
MAX_CARDS = 4_000
MAX_FLIPS = 25_000
MAX_KEY_LENGTH = 256
MAX_PACKS = 100
MAX_TABLE_ROWS = 100_000
MAX_STEPS = 4_000_000
"""The budget of work, in the library's steps: a few seconds."""

MAX_RATED_GAMES = 200
MAX_RATED_CARDS = 50_000
"""In all the games of one request together."""
MAX_ITEMS = 200_000
"""In all the lists of one request together."""

_LIST_LIMITS = {
    "flips": MAX_FLIPS,
    "turn": MAX_FLIPS,
    "games": MAX_RATED_GAMES,
    "peeks": MAX_CARDS * MAX_PLAYERS,
    "previews": MAX_CARDS * MOST_SHOWS_OF_A_CARD,
}


def most_items(field: str) -> int:
    """The limit of the list with this name. Every list in every request has one."""
    return _LIST_LIMITS.get(field, MAX_CARDS)

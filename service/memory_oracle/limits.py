"""What one request may ask for. All are far above any real game."""

MAX_BODY_BYTES = 4 * 2**20
MAX_CARDS = 4_000
MAX_FLIPS = 25_000
MAX_KEY_LENGTH = 256
MAX_PACKS = 100
MAX_TABLE_ROWS = 100_000

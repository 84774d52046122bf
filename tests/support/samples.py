"""How large the seeded samples are. `make test-long` and CI draw the larger ones."""

import os

LONG = bool(os.environ.get("LONG_TESTS"))


def sample(usual, long):
    return long if LONG else usual

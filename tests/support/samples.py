"""How large the seeded samples are. `make test-long` draws those that do not fit into CI's time."""

import os

LONG = bool(os.environ.get("LONG_TESTS"))


def sample(usual, long):
    return long if LONG else usual

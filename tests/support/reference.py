"""Figures and cases that come from outside the solver."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"

_VALUES = json.loads((DATA / "values.json").read_text())
PUBLISHED = _VALUES["published"]
COMPUTED = _VALUES["computed"]
EVERY_RULE = json.loads((DATA / "every_rule.json").read_text())
TURNS = json.loads((DATA / "turns.json").read_text())

RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
PACK = [rank + suit for rank in RANKS for suit in "HCDS"]


def standard_deck(capacity, **options):
    """A request for advice that needs a slow table."""
    return {"match": "rank", "size": 52, "M": capacity, **options}

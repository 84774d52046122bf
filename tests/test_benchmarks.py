"""CI does not run the benchmarks, so this notices when a change leaves them behind."""

import re

from tests.bench.__main__ import BENCHMARKS
from tests.support.reference import ROOT


def test_every_benchmark_loads_and_is_documented():
    pages = (ROOT / "docs").glob("*.md")
    named = re.findall(r"(?:`|ARGS=)(\w+)`", "".join(page.read_text() for page in pages))
    assert BENCHMARKS.keys() - set(named) == set()

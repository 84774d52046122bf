"""How many cores this process may really use."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """A container sees all of its host's cores, however low its CPU limit is."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    limits = filter(None, map(_cpu_limit, _control_groups(root)))
    return min([cores, *map(math.ceil, limits)])


def _control_groups(root: Path) -> Iterator[Path]:
    """The folders of this process's groups and of their parents, whose limits also apply."""
    with suppress(OSError, ValueError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group = Path(name.lstrip("/"))
                mount = root / "sys/fs/cgroup" / ("cpu" if controllers else "")
                yield from (mount / folder for folder in (group, *group.parents))


def _cpu_limit(group: Path) -> float | None:
    """In cores, from cgroup v2's file or v1's two. They say "max" or -1 for no limit."""
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((group / n).read_text() for n in names).split())
            return quota / period if quota > 0 else None
    return None

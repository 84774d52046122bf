"""The machine code that numba keeps on disk is only a cache."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory_oracle.base.settings import load_settings
from tests.support.processes import COMMAND, environment

PROGRAM = """
import resource, signal, sys
from memory_solver.compiled import compiled

@compiled
def double(number):
    return 2 * number

if sys.argv[1:]:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(double(2), double(0.25), double(3))
"""


def run(folder, *flags):
    """Returns whether all the code came from the disk."""
    program = folder / "program.py"
    if not program.exists():
        program.write_text(PROGRAM)
    env = environment() | {"NUMBA_CACHE_DIR": str(folder / "numba"), "NUMBA_DEBUG_CACHE": "1"}
    done = subprocess.run(
        [sys.executable, program, *flags], env=env, capture_output=True, text=True
    )
    assert done.stdout.endswith("4 0.5 6\n"), done.stderr
    return done.stdout.count("data loaded") == 2


@pytest.mark.parametrize("pattern", ["*.nbi", "*.1.nbc", "*.2.nbc"])
@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda old: old[:99], lambda old: bytes(len(old))]
)
def test_a_damaged_file_is_compiled_again(tmp_path, pattern, damage):
    run(tmp_path)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert not run(tmp_path)
    assert run(tmp_path) or run(tmp_path)


def test_a_full_disk_fails_no_call(tmp_path):
    assert not run(tmp_path, "full")
    run(tmp_path)
    next(tmp_path.rglob("*.nbi")).write_bytes(b"")
    assert not run(tmp_path, "full")


@pytest.mark.parametrize("can_write", [True, False])
def test_a_read_only_install_keeps_its_code_in_the_cache_folder(monkeypatch, tmp_path, can_write):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(os, "access", lambda *_: can_write)  # Root can write anywhere.
    load_settings(cache_dir=tmp_path)
    assert os.environ == ({} if can_write else {"NUMBA_CACHE_DIR": str(tmp_path / "compiled")})


def test_sigterm_does_not_wait_for_the_compiler(launch):
    folder = launch.folder / "numba"
    server = launch.front_end(
        command=["env", f"NUMBA_CACHE_DIR={folder}", COMMAND], grace_seconds=0.1
    )
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(server.http.post, "/v1/forecast", json={"size": 8, "levels": [5, 5]})
        time.sleep(1)
        assert server.terminate() == 0
    assert asked.result().json()["code"] == "shutting_down"
    assert not [*folder.rglob("game_loop*.nbc")]

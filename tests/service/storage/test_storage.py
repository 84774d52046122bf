import io
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from unittest.mock import Mock

import numpy as np
import pytest
from structlog.testing import capture_logs

from memory_oracle.storage.disk import DiskStore
from memory_oracle.storage.envelope import CorruptEntry, seal, unseal
from memory_oracle.storage.locks import once_for_all
from memory_oracle.storage.store import StoreUnavailable
from memory_oracle.storage.table_format import decode_table, encode_table, table_name
from memory_solver.bounded import BoundedCache
from memory_solver.models.pairs.model import pair_spec
from memory_solver.models.registry import solve
from memory_solver.models.spec import SOLVER_VERSION

SPEC = pair_spec(8, 3)


def test_a_table_comes_back_as_it_went_in():
    table = solve(SPEC)
    stored = decode_table(SPEC, unseal("name", seal("name", encode_table(table))))
    assert np.array_equal(stored.values, table.values)
    assert np.array_equal(stored.moves, table.moves)


def test_a_name_carries_the_model_and_the_solver_version():
    assert table_name(SPEC) == f"table/2/v{SOLVER_VERSION}/pairs-margin/n64-M3"


def test_any_cut_or_changed_byte_is_noticed():
    entry = seal("name", b"payload")
    for at in range(len(entry)):
        for damaged in (entry[:at], entry[:at] + bytes([entry[at] ^ 1]) + entry[at + 1 :]):
            with pytest.raises(CorruptEntry):
                unseal("name", damaged)


def test_an_entry_under_another_name_is_refused():
    with pytest.raises(CorruptEntry, match="something else"):
        unseal("table/v2", seal("table/v1", b"payload"))


def test_a_pickle_is_never_loaded():
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}]), allow_pickle=True)
    with pytest.raises(ValueError, match="allow_pickle"):
        decode_table(SPEC, pickled.getvalue())


def test_the_cache_drops_the_least_recently_used_to_stay_in_bounds():
    cache = BoundedCache(10, len)
    cache.put("a", b"1234")
    cache.put("b", b"1234")
    cache.get("a")
    cache.put("c", b"1234")
    cache.put("huge", b"12345678901")
    assert [key for key in ("a", "b", "c", "huge") if cache.get(key)] == ["a", "c"]


def test_old_entries_leave_the_cache_folder_and_other_files_stay(tmp_path):
    DiskStore(tmp_path).write("old", b"payload")
    (tmp_path / "notes.txt").touch()
    for file in tmp_path.iterdir():
        os.utime(file, (0, 0))
    DiskStore(tmp_path).write("new", b"payload")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["new.oracle", "notes.txt"]


def test_a_corrupt_file_that_cannot_be_deleted_is_reported_once(tmp_path, monkeypatch):
    (tmp_path / "table.oracle").write_bytes(b"cut short")
    # File modes do not stop root, who may be running the tests.
    monkeypatch.setattr(Path, "unlink", Mock(side_effect=PermissionError))
    store = DiskStore(tmp_path)
    with capture_logs() as lines:
        assert [store.read("table", bytes), store.read("table", bytes)] == [None, None]
    assert [line["event"] for line in lines] == ["dropping a corrupt entry"]
    assert not store.has("table")

    store.write("table", b"payload")
    assert store.read("table", bytes) == b"payload"


def test_a_record_is_refused_until_the_folder_can_be_written(tmp_path):
    blocker = tmp_path / "cache"
    blocker.touch()
    store = DiskStore(blocker)
    with pytest.raises(StoreUnavailable):
        store.write("simulation/a", b"queued")
    assert not store.has("simulation/a")
    blocker.unlink()
    DiskStore(blocker).write("simulation/a", b"done")
    assert store.read("simulation/a", bytes) == b"done"


def test_the_least_recently_used_table_leaves_the_folder_first(tmp_path):
    store, names = DiskStore(tmp_path, 450_000), ["simulation/a", "b", "c", "d", "e"]
    for age, name in zip((40, 30, 20, 10), names, strict=False):
        store.write(name, bytes(100_000))
        os.utime(tmp_path / f"{name.replace('/', '_')}.oracle", (time.time() - age,) * 2)
    store.read("b", bytes)
    store.write("e", bytes(100_000))
    store.write("too large to push anything out", bytes(400_000))
    assert [name for name in names if not store.has(name)] == ["c"]


def test_records_that_fill_the_bound_stay_and_the_next_is_refused(tmp_path):
    store = DiskStore(tmp_path, 250_000)
    for name in ("simulation/a", "simulation/b"):
        store.write(name, bytes(100_000))
    with pytest.raises(StoreUnavailable, match="CACHE_DIR_BYTES"):
        store.write("simulation/c", bytes(100_000))
    assert len(list(tmp_path.iterdir())) == 2


def test_a_copy_in_memory_can_be_deleted(tmp_path):
    (tmp_path / "file").touch()
    store = DiskStore(tmp_path / "file")
    store.write("batch", b"tally")
    store.delete(["batch"])
    assert (store.has("batch"), store.read("batch", bytes)) == (False, None)


def test_while_one_prepares_the_others_wait_and_do_not(tmp_path):
    started, may_end, events = Event(), Event(), []

    def prepare():
        started.set()
        may_end.wait(60)
        events.append("prepared")

    def use():
        once_for_all(tmp_path, "code", prepare)
        events.append("used")

    with ThreadPoolExecutor() as pool:
        pool.submit(use)
        started.wait(60)
        pool.submit(use)
        time.sleep(0.3)
        may_end.set()
    assert events == ["prepared", "used", "used"]

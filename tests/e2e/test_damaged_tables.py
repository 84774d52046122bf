import pytest

from memory_oracle.storage.envelope import seal, unseal
from memory_oracle.storage.table_format import encode_table, table_name
from memory_solver import Objective
from memory_solver.models.fours.model import FoursSpec
from memory_solver.models.pairs.model import pair_spec
from memory_solver.models.registry import solve
from tests.support.reference import standard_deck

SLOW = table_name(FoursSpec(Objective.MARGIN, 3))
CHEAP = table_name(pair_spec(26, 7))

DAMAGE = {
    "truncated": lambda entry: entry[: len(entry) // 2],
    "corrupt": lambda entry: entry[:-200] + bytes([entry[-200] ^ 64]) + entry[-199:],
    "other version": lambda entry: seal(SLOW.replace("/v", "/v9"), unseal(SLOW, entry)),
    "sealed, but no table": lambda _: seal(SLOW, b"a later layout"),
    "sealed, but another table": lambda _: seal(SLOW, encode_table(solve(pair_spec(8, 3)))),
}


def solved_again(launch, **settings):
    """Starts a front end, which must give the right value. Returns its count of corrupt entries."""
    server = launch.front_end(**settings)
    value = server.rest.ask_patiently("advise", standard_deck(3))["value"]
    assert value == pytest.approx(0.0306172511)
    noticed = server.metric("corrupt_entries_total")
    server.terminate()
    return noticed


def test_in_redis(launch):
    redis = launch.redis()
    worker, key = launch.worker(redis.url), f"memory-oracle:{SLOW}"
    assert solved_again(launch, redis_url=redis.url) == 0
    sound = redis.client.get(key)
    for damage in DAMAGE.values():
        redis.client.set(key, damage(sound))
        assert solved_again(launch, redis_url=redis.url) == 1
        assert redis.client.get(key) == sound
    assert worker.metric("solve_seconds_count") == 1 + len(DAMAGE)


def test_on_disk(launch):
    assert solved_again(launch) == 0
    (file,) = launch.cache_dir.glob("*.oracle")
    sound = file.read_bytes()
    for damage in DAMAGE.values():
        file.write_bytes(damage(sound))
        assert solved_again(launch) == 1
        assert file.read_bytes() == sound


def test_a_key_of_the_wrong_type(launch):
    redis = launch.redis()
    redis.client.rpush(f"memory-oracle:{CHEAP}", "not a string")
    server = launch.front_end(redis_url=redis.url)
    assert server.rest.ask("move", {"n": 26, "k": 5, "M": 7})["move"] == 1
    assert (server.metric("corrupt_entries_total"), server.metric("redis_up")) == (1, 1)


def test_an_unwritable_cache_folder_is_a_warning(launch):
    # Permissions do not stop root, but a file in the way does.
    (launch.folder / "file").touch()
    folder = launch.folder / "file" / "cache"
    server = launch.front_end(cache_dir=folder)
    for capacity in (2, 3):
        assert server.rest.ask_patiently("advise", standard_deck(capacity))["basis"] == "solved"
    assert server.log.count("cache folder cannot be written") == 1

    result = launch.cli(
        "advise", "-", stdin='{"match": "rank", "size": 52, "M": 1}', cache_dir=folder
    )
    assert result.returncode == 0
    assert "cache folder cannot be written" in result.stderr

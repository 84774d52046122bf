"""A finished simulation is kept, tables stay within their bounds, and nothing else is touched."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from memory_oracle.processes.wiring import open_redis
from memory_oracle.storage.disk import DiskStore
from memory_oracle.storage.redis_link import PREFIX
from memory_oracle.storage.redis_store import EXPIRIES, RedisStore
from memory_oracle.storage.redis_survey import why_unsafe
from memory_oracle.storage.store import KEEP_SECONDS
from tests.support.processes import RedisServer, eventually, free_port, program
from tests.support.reference import DATA, ROOT

MIB = 2**20
SIMULATION = {"n": 4, "games": 10, "players": [{}, {}]}
RELEASED = [json.loads(file.read_text()) for file in (DATA / "stored").glob("simulation-*.json")]


def finished(server, seed=0):
    def look():
        simulation = server.rest.ask_patiently("create_simulation", SIMULATION | {"seed": seed})
        return simulation["status"] == "done" and simulation

    return eventually(look, 180)


def assert_kept(server, *simulations):
    for simulation in simulations:
        found = server.rest.ask_patiently("get_simulation", {"id": simulation["id"]})
        assert found.items() >= simulation.items()


def assert_refused(server, words):
    for client in (server.rest, server.grpc):
        refusal = client.refusal("create_simulation", SIMULATION | {"seed": 99})
        assert refusal.code == "store_unavailable"
        assert words in refusal.detail


def store_as_released(redis):
    for file in (DATA / "stored").glob("*.oracle"):
        redis.client.set(PREFIX + file.stem.replace("_", "/"), file.read_bytes(), ex=3600)


def test_only_our_own_old_files_leave_the_cache_folder(launch):
    folder = launch.cache_dir
    DiskStore(folder).write("table/old", b"payload")
    DiskStore(folder).write("simulation/old", b"payload")
    shutil.copy(folder / "table_old.oracle", folder / f"table_old.oracle.{'0' * 32}")
    ours = set(folder.iterdir())
    for name in ("notes.oracle.txt", "db.oracle", "table_mine.oracle", "db.oracle.lock"):
        (folder / name).write_text("mine")
    for name in ("copy.oracle", "simulation_old.oracle.bak"):
        shutil.copy(folder / "simulation_old.oracle", folder / name)
    (folder / "folder.oracle").mkdir()
    everything = set(folder.iterdir())
    for file in everything:
        os.utime(file, (0, 0))

    launch.front_end().rest.ask("create_simulation", SIMULATION)
    assert everything - set(folder.iterdir()) == ours


def test_the_cache_folder_drops_tables_to_stay_in_its_bound_and_keeps_simulations(launch):
    server = launch.front_end(cache_dir_bytes=8 * MIB)
    simulation = finished(server)
    written = {}
    for size in range(45, 59, 2):
        game = {"size": size, "duds": ["x"], "objective": "win"}
        assert server.rest.ask_patiently("advise", game)["basis"] == "solved"
        files = {file: file.stat().st_size for file in launch.cache_dir.glob("*.oracle")}
        assert sum(files.values()) <= 8 * MIB
        written |= files
    assert sum(written.values()) > 8 * MIB
    server.terminate()
    assert_kept(launch.front_end(), simulation)


def test_a_folder_that_cannot_be_written_refuses_a_simulation_but_not_the_command(launch):
    (launch.folder / "file").touch()
    folder = launch.folder / "file" / "cache"
    server = launch.front_end(cache_dir=folder)
    assert_refused(server, "the cache folder cannot keep this simulation: Not a directory")
    assert server.metric("queue_length") == server.metric("jobs_total") == 0

    result = launch.cli("simulate", "-", "--json", stdin=json.dumps(SIMULATION), cache_dir=folder)
    assert json.loads(result.stdout)["status"] == "done"


def test_on_a_full_disk_tables_make_room_and_then_simulations_are_refused(launch):
    launch.cache_dir.mkdir()
    mount = f'mount -t tmpfs -o size=1m tmpfs "{launch.cache_dir}" && exec "$@"'
    on_a_small_disk = ["unshare", "-Urm", "sh", "-c", mount, "sh"]
    if not shutil.which("unshare") or subprocess.run([*on_a_small_disk, "true"]).returncode:
        pytest.skip("a process cannot have a disk of its own here")
    server = launch.front_end(command=[*on_a_small_disk, sys.executable, "-m", "memory_oracle"])
    disk = Path(f"/proc/{server.popen.pid}/root{launch.cache_dir}")

    def fill():
        with pytest.raises(OSError, match="No space"), (disk / "other").open("ab") as file:
            file.write(bytes(MIB))

    DiskStore(disk).write("table/any", bytes(MIB // 2))
    fill()
    simulation = finished(server)
    assert not DiskStore(disk).has("table/any")
    fill()
    assert_refused(server, "the disk is full")
    assert_kept(server, simulation)


def test_a_redis_that_evicts_keeps_new_and_released_simulations(launch):
    redis = launch.redis("--maxmemory", "16mb", "--maxmemory-policy", "volatile-lru")
    store_as_released(redis)
    server, _ = launch.front_end_and_worker(redis.url)
    simulations = [finished(server, seed) for seed in range(3)]
    with open_redis(redis.url, 5) as link:
        for number in range(100):
            RedisStore(link, 1024 * MIB).write(f"table/{number}", bytes(MIB // 2))
    assert redis.client.info("stats")["evicted_keys"] > 50
    assert_kept(server, *simulations, *RELEASED)

    redis.client.config_set("maxmemory", 1)
    assert_refused(server, "Redis is full")
    assert_kept(server, *simulations, *RELEASED)


def test_a_redis_that_may_evict_anything_is_given_no_simulation(launch):
    redis = launch.redis("--maxmemory", "64mb", "--maxmemory-policy", "allkeys-lru")
    assert_refused(launch.front_end(redis_url=redis.url), "maxmemory-policy must be volatile-lru")


def test_a_redis_that_does_not_say_what_it_evicts_is_given_no_simulation(launch):
    redis = launch.redis("--maxmemory", "64mb", "--maxmemory-policy", "volatile-lru")
    redis.client.execute_command("ACL SETUSER app on >secret ~* +@all -@dangerous")
    server = launch.front_end(redis_url=redis.url.replace("//", "//app:secret@"))
    assert_refused(server, "grant its user the command INFO (+info)")
    assert_refused(server, "state its policy in MEMORY_ORACLE_REDIS_MAXMEMORY_POLICY")
    url = redis.url.replace("//", "//app:secret@")
    told = launch.front_end(redis_url=url, redis_maxmemory_policy="volatile-lru")
    assert told.rest.ask("create_simulation", SIMULATION | {"seed": 9})["status"] == "queued"
    redis.client.execute_command("ACL SETUSER app +info")
    assert server.rest.ask("create_simulation", SIMULATION)["status"] == "queued"


@pytest.mark.parametrize(
    ("info", "is_safe"),
    [
        ({"maxmemory": 1, "maxmemory_policy": "volatile-ttl"}, True),
        ({"maxmemory": 1, "maxmemory_policy": "volatile-lrm"}, True),
        ({"maxmemory": 1, "maxmemory_policy": "noeviction"}, True),
        ({"maxmemory": 0, "maxmemory_policy": "allkeys-lru"}, True),
        ({"maxmemory": 1, "maxmemory_policy": "optimistic-volatile"}, False),
        ({"maxmemory": 0, "maxmemory_policy": "optimistic-volatile"}, False),
        ({"maxmemory_policy": "allkeys-lfu"}, False),
        ({}, False),
    ],
)
def test_only_policies_that_are_known_to_be_safe_pass(info, is_safe):
    """No Redis that we can run has a policy of a hosted one's."""
    assert (why_unsafe(SimpleNamespace(info=lambda _: info)) is None) == is_safe


def test_a_stated_policy_counts_only_where_redis_tells_none():
    def is_safe(info, stated):
        return why_unsafe(SimpleNamespace(info=lambda _: {"maxmemory": 1} | info), stated) is None

    assert (is_safe({}, "noeviction"), is_safe({}, "allkeys-lru")) == (True, False)
    assert not is_safe({"maxmemory_policy": "allkeys-lru"}, "noeviction")


def test_a_worker_deletes_a_simulation_when_its_time_is_up(launch):
    redis = launch.redis()
    server = launch.front_end(redis_url=redis.url)
    old, new = (server.rest.ask("create_simulation", SIMULATION | {"seed": s}) for s in (1, 2))
    key = f"{PREFIX}simulation/{old['id']}"
    assert redis.client.zscore(EXPIRIES, key) == pytest.approx(time.time() + KEEP_SECONDS, abs=600)
    redis.client.zincrby(EXPIRIES, -KEEP_SECONDS, key)
    launch.worker(redis.url)
    eventually(lambda: redis.client.zcard(EXPIRIES) == 1)
    assert server.rest.refusal("get_simulation", {"id": old["id"]}).code == "not_found"
    assert server.rest.ask("get_simulation", {"id": new["id"]})["id"] == new["id"]


def test_redis_drops_the_least_recently_used_tables_to_stay_in_their_bound(launch):
    with open_redis(launch.redis().url, 5) as link:
        store = RedisStore(link, 7 * MIB)
        for name in "aabc":
            store.write(name, bytes(2 * MIB))
        assert store.read("a", len) == 2 * MIB
        store.write("d", bytes(2 * MIB))
        assert [name for name in "abcd" if store.has(name)] == list("acd")
        store.delete(["d"])
        store.write("e", bytes(2 * MIB))
        assert [name for name in "abcde" if store.has(name)] == list("ace")


def test_readers_of_a_large_table_pile_up_no_copies_in_redis(launch):
    redis, table = launch.redis(), os.urandom(32 * MIB)
    with open_redis(redis.url, 30) as link, ThreadPoolExecutor(4) as pool:
        store = RedisStore(link, 256 * MIB)
        store.write("table", table)
        assert all(pool.map(lambda _: store.read("table", bytes) == table, range(4)))
    assert redis.client.info("memory")["used_memory_peak"] < 2 * len(table)


def shipped_redis_command(deployment):
    if deployment == "compose":
        compose = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())
        return compose["services"]["redis"]["command"]
    objects = yaml.safe_load_all((ROOT / "deploy/kubernetes/redis.yaml").read_text())
    pod = next(each["spec"]["template"]["spec"] for each in objects if each["kind"] == "Deployment")
    ((container,), (volume,)) = pod["containers"], pod["volumes"]
    assert container["volumeMounts"] == [{"name": volume["name"], "mountPath": "/data"}]
    assert "persistentVolumeClaim" in volume
    arguments = [each.replace("$(REDISCLI_AUTH)", "") for each in container["args"]]
    return ["docker-entrypoint.sh", "redis-server", *arguments]


def shipped_redis(launch, request, monkeypatch, deployment):
    """A script stands in for the image's entry point, and keeps Redis on loopback."""
    port, script = free_port(), launch.folder / "docker-entrypoint.sh"
    server = program("redis-server")
    script.write_text(f'#!/bin/sh\nshift\nexec {server} "$@" --bind 127.0.0.1 --port {port}\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(launch.folder), prepend=os.pathsep)
    redis = RedisServer(shipped_redis_command(deployment), launch.folder / "redis.log", port)
    request.addfinalizer(redis.kill)
    return redis


@pytest.mark.parametrize("deployment", ["compose", "kubernetes"])
def test_the_shipped_redis_keeps_a_result_when_killed(launch, request, monkeypatch, deployment):
    redis = shipped_redis(launch, request, monkeypatch, deployment)
    server, _ = launch.front_end_and_worker(redis.url)
    simulation = finished(server)
    redis.kill()
    redis.start()
    assert_kept(server, simulation)


def test_compose_takes_over_the_volume_of_a_release(launch, request, monkeypatch):
    released = launch.redis()
    store_as_released(released)
    released.client.save()
    released.kill()
    next(launch.folder.glob("*.rdb")).rename(launch.folder / "dump.rdb")
    redis = shipped_redis(launch, request, monkeypatch, "compose")
    server = launch.front_end(redis_url=redis.url)
    assert_kept(server, *RELEASED)
    redis.kill()
    redis.start()
    assert_kept(server, *RELEASED)

"""Builds the image and plays against it: `make check-image`."""

import os
import shutil
import ssl
import subprocess
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.processes import FrontEnd, MissingProgram, Worker, eventually, program
from tests.support.reference import PACK, ROOT

pytestmark = pytest.mark.timeout(3000)

BASE = "docker.io/library/python:3.11-slim"
STAND_IN, IMAGE = "localhost/python-stand-in:3.11-slim", "localhost/memory-oracle:check"
BUILDAH = ["buildah", "--storage-driver", "vfs"]


def works(*command):
    return shutil.which(command[0]) and not subprocess.run(command, capture_output=True).returncode


def run(*command):
    return subprocess.check_output([*map(str, command)], cwd=ROOT, text=True).strip()


class Engine:
    """docker or podman."""

    def __init__(self, name):
        self.name = name

    def build(self, _):
        run(self.name, "build", "-f", "deploy/Dockerfile", "-t", IMAGE, ".")

    def command(self, stack, env, *arguments):
        name = f"oracle-{uuid.uuid4().hex}"
        stack.callback(works, self.name, "rm", "--force", name)
        flags = ["--name", name, "--read-only", "--tmpfs", "/tmp", "--network", "host"]
        return [self.name, "run", *flags, *env, "--entrypoint", arguments[0], IMAGE, *arguments[1:]]


class Buildah:
    """It needs no engine. It has no --read-only, so each top folder is mounted so."""

    def build(self, folder):
        base = BASE
        if os.environ.get("STAND_IN") or not works(*BUILDAH, "pull", BASE):
            base = STAND_IN
            if not works(*BUILDAH, "inspect", "--type", "image", STAND_IN):
                self._make_stand_in(folder / "debian")
        build = ["bud", "--isolation", "chroot", "--pull-never", "--build-arg", f"BASE={base}"]
        run(*BUILDAH, *build, "-f", "deploy/Dockerfile", "-t", IMAGE, ".")

    def command(self, stack, env, *arguments):
        container = run(*BUILDAH, "from", "--pull-never", IMAGE)
        stack.callback(works, *BUILDAH, "rm", container)
        root = Path(run(*BUILDAH, "mount", container))
        mounts = [f"--volume={root / name}:/{name}:ro" for name in ("usr", "opt", "var", "home")]
        return [
            *BUILDAH,
            "run",
            "--isolation",
            "chroot",
            *mounts,
            *env,
            container,
            "--",
            *arguments,
        ]

    def _make_stand_in(self, root):
        """Debian with Python and, like the official image, no bytecode."""
        packages = "--include=python3-venv,python-is-python3,ca-certificates"
        run(program("debootstrap"), "--variant=minbase", packages, "bookworm", root)
        for folder in [*root.glob("usr/lib/**/__pycache__"), root / "var/cache/apt"]:
            shutil.rmtree(folder)
        # A machine that cannot pull may reach its packages through a cache of its own.
        trusted = "/etc/ssl/certs/ca-certificates.crt"
        shutil.copy(ssl.get_default_verify_paths().cafile, f"{root}{trusted}")
        container = run(*BUILDAH, "from", "scratch")
        run(*BUILDAH, "add", container, root, "/")
        path = "PATH=/usr/local/bin:/usr/bin:/bin"
        run(*BUILDAH, "config", "--env", path, "--env", f"PIP_CERT={trusted}", container)
        run(*BUILDAH, "commit", "--rm", container, STAND_IN)


def find_engine():
    for name in () if os.environ.get("STAND_IN") else ("docker", "podman"):
        if works(name, "info") and works(name, "pull", BASE):
            return Engine(name)
    if not shutil.which("buildah"):
        raise MissingProgram("none of docker, podman and buildah works here")
    return Buildah()


INSPECTION = """
import os, pathlib, json
assert os.getuid() == 10001
assert all(os.statvfs(folder).f_flag & os.ST_RDONLY for folder in ("/usr", "/opt"))
assert os.path.exists(json.__cached__)
"""
COMPILES_NOTHING = """
[ "$(uname -m)" != x86_64 ] || export NUMBA_CPU_FEATURES=+popcnt
cp -R /opt/oracle/compiled/. /tmp/numba
NUMBA_DEBUG_CACHE=1 python /opt/oracle/bin/compile_solvers.py
"""


def test_the_image_plays_a_game_with_a_workers_table(launch):
    engine, redis = find_engine(), launch.redis()
    engine.build(launch.folder)
    settings = {"host": "127.0.0.1", "redis_url": redis.url, "precompute": False}
    settings |= {"http_port": 0, "grpc_port": 0, "metrics_port": 0}
    # Making a container copies the whole image, which can stall a small machine.
    settings["redis_timeout_seconds"] = 5
    env = [f"--env=MEMORY_ORACLE_{name.upper()}={value}" for name, value in settings.items()]

    with ExitStack() as stack:
        run(*engine.command(stack, [], "python", "-c", INSPECTION))
        cache_log = run(*engine.command(stack, [], "sh", "-c", COMPILES_NOTHING))
        assert ("data loaded" in cache_log, "data saved" in cache_log) == (True, False)

        def start(kind, role):
            process = kind(engine.command(stack, env, "entrypoint", role), launch.folder / role)
            stack.callback(process.kill)
            return process.connect()

        server, worker = start(FrontEnd, "serve"), start(Worker, "worker")
        bots = [{"player": 0, "level": 10}, {"player": 1, "M": 5}]
        game = {"match": "rank", "board": PACK, "bots": bots, "seed": 1}
        answer = server.rest.ask_patiently("play", game)
        assert (answer["finished"], sum(answer["state"]["scores"])) == (True, 26)
        assert server.grpc.ask("play", game)["winners"] == answer["winners"]
        assert server.rest.ask_patiently("par", {"size": 16, "level": 6})["games"] == 20_000
        eventually(lambda: worker.metric("solve_seconds_count", model="fours") >= 2)
        assert "class Oracle" in server.http.get("/web/client.js").text
        assert '"level": "warning"' not in server.log + worker.log

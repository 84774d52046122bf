"""Real Redis servers, front ends and workers on loopback."""

import itertools
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import redis
from prometheus_client.parser import text_string_to_metric_families

from tests.support.clients import Grpc, Rest
from tests.support.forking import Fork
from tests.support.reference import ROOT

COMMAND = str(Path(sys.executable).with_name("memory-oracle"))
FORK = "a fork of the command"


class MissingProgram(Exception):
    pass


def program(name):
    found = shutil.which(name) or shutil.which(name, path=ROOT / ".tools" / "bin")
    if not found:
        raise MissingProgram(f"{name} is not installed, and `scripts/need {name}` may get it")
    return found


def _ports():
    # Below the range that the kernel hands out, and apart for each pytest worker, so that a port
    # stays free while its server is down.
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
    first = 12000 + 2000 * (worker % 10)
    offset = os.getpid() * 37
    return (first + (offset + step) % 2000 for step in itertools.count())


_PORTS = _ports()


def free_port():
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("unreachable")


def eventually(check, seconds=60):
    """Waits for a true result, and returns it."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return result


def environment(**settings):
    dropped = ("MEMORY_ORACLE_", "PYTHONDONTWRITEBYTECODE")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(dropped)}
    return inherited | {f"MEMORY_ORACLE_{k.upper()}": str(v) for k, v in settings.items()}


class Process:
    def __init__(self, command, log_file, env=None):
        self.command, self.log_file, self.env = [str(part) for part in command], log_file, env
        self.start()

    def start(self):
        if self.command[0] == FORK:
            self.log_file.touch()
            streams = (os.devnull, self.log_file, self.log_file)
            self.popen = Fork(self.command[1:], self.env, self.log_file.parent, *streams)
            return
        with self.log_file.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command, stdout=log, stderr=log, env=self.env, cwd=self.log_file.parent
            )

    @property
    def log(self):
        return self.log_file.read_text()

    @property
    def children(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    def wait_for_log(self, pattern):
        def found():
            running = self.popen.poll() is None
            match = re.search(pattern, self.log)
            assert match or running, self.log
            return match

        return eventually(found)

    def freeze(self):
        self.popen.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.popen.send_signal(signal.SIGCONT)

    def terminate(self):
        self.popen.terminate()
        return self.popen.wait(60)

    def kill(self):
        if self.popen.poll() is None:
            for process in (*self.children, self.popen):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.popen.wait()


class RedisServer(Process):
    def __init__(self, command, log_file, port):
        self.port, self.url = port, f"redis://127.0.0.1:{port}"
        self.client = redis.Redis("127.0.0.1", port)
        super().__init__(command, log_file)

    def start(self):
        super().start()
        eventually(self._listens)

    def _listens(self):
        assert self.popen.poll() is None, self.log
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class OracleProcess(Process):
    metrics_url: str

    def metrics(self):
        text = httpx.get(self.metrics_url, trust_env=False).text
        return [s for family in text_string_to_metric_families(text) for s in family.samples]

    def metric(self, name, **labels):
        """The sum over the series of `memory_oracle_<name>` that have these labels."""
        return sum(
            sample.value
            for sample in self.metrics()
            if sample.name == f"memory_oracle_{name}" and labels.items() <= sample.labels.items()
        )


class FrontEnd(OracleProcess):
    def connect(self):
        self.url, self.grpc_address = self.wait_for_log(r"REST +(\S+).*\n +gRPC +(\S+)").groups()
        self.metrics_url = f"{self.url}/metrics"
        self.rest, self.grpc = Rest(self.url), Grpc(self.grpc_address)
        self.http = self.rest.http
        return self


class Worker(OracleProcess):
    def connect(self):
        self.metrics_url = self.wait_for_log(r"Metrics +(\S+)")[1]
        return self


class Launcher:
    """Given a folder for solved tables, it forks the command instead of starting it afresh."""

    def __init__(self, folder, stack, solved_tables=None):
        self._command = (FORK if solved_tables else COMMAND,)
        self._hold = folder / "hold"
        self._for_children = {"HOLD_JOBS": str(self._hold), "SOLVED_TABLES": str(solved_tables)}
        self.folder, self._stack, self._numbers = folder, stack, itertools.count()
        self.cache_dir = folder / "cache"

    def process(self, *command, env=None):
        return self._keep(Process(command, self._file("log"), env))

    def redis(self, *options, port=None, config="", port_option="--port", server="redis-server"):
        port = port or free_port()
        config_file = self._file("conf")
        config_file.write_text(config)
        command = [program(server), config_file, *options, port_option, port]
        command += ["--bind", "127.0.0.1", "--save", "", "--dbfilename", self._file("rdb").name]
        return self._keep(RedisServer(command, self._file("log"), port))

    def front_end(self, *flags, command=None, **settings):
        command = command or self._command
        env = self._environment(http_port=0, grpc_port=0, **settings)
        return self._keep(FrontEnd([*command, "serve", *flags], self._file("log"), env)).connect()

    def worker(self, redis_url, **settings):
        env = self._environment(redis_url=redis_url, metrics_port=0, **settings)
        return self._keep(Worker([*self._command, "worker"], self._file("log"), env)).connect()

    def cli(self, *arguments, stdin=None, afresh=False, **settings):
        arguments, env = list(map(str, arguments)), self._environment(**settings)
        if afresh or self._command != (FORK,):
            options = {"capture_output": True, "text": True, "timeout": 300}
            return subprocess.run(
                [COMMAND, *arguments], input=stdin, env=env, cwd=self.folder, **options
            )
        given, *written = (self._file(name) for name in ("in", "out", "err"))
        given.write_text(stdin or "")
        status = self._keep(Fork(arguments, env, self.folder, given, *written)).wait(300)
        return subprocess.CompletedProcess(arguments, status, *(f.read_text() for f in written))

    @contextmanager
    def holding_jobs(self, named=""):
        """Meanwhile, table jobs with this in their name start but do not end."""
        self._hold.write_text(named)
        yield
        self._hold.write_text("no job has this name")

    def front_end_and_worker(self, redis_url, **settings):
        return self.front_end(redis_url=redis_url, **settings), self.worker(redis_url, **settings)

    def _environment(self, **settings):
        defaults = {"cache_dir": self.cache_dir, "precompute": False, "drain_seconds": 0}
        # Tests share a busy machine, where a healthy Redis can miss the usual short timeout.
        env = environment(**defaults | {"redis_timeout_seconds": 5} | settings)
        return env | self._for_children

    def _file(self, suffix):
        return self.folder / f"{next(self._numbers)}.{suffix}"

    def _keep(self, process):
        self._stack.callback(process.kill)
        return process

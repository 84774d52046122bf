"""A child process that runs jobs, so that a job can be ended and its memory comes back.

A job goes down the pipe as a line of JSON. Back come messages: a line with `alive`, `ok` or `error`
and a length, then that many bytes.
"""

import mmap
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import NamedTuple

from memory_oracle.base.settings import Settings
from memory_oracle.jobs.job import Job, read_job
from memory_oracle.jobs.queue import describe
from memory_oracle.storage.locks import once_for_all

# -P: the folder that the user happens to be in must not shadow a module.
COMMAND = [sys.executable, "-P", "-m", __name__]
HEARTBEAT_SECONDS = 0.5
LEAST_SILENCE_SECONDS = 10.0
"""A new interpreter on a busy machine may take this long to start its heartbeat."""
MOST_BYTES_BETWEEN_JOBS = 300 * 2**20
"""A child that holds more is ended, so that the largest job still fits in the next one."""


class ChildError(Exception):
    pass


class GaveWay(Exception):
    """The child was ended for its memory, through no fault of its job."""


def resident_bytes(pid: int) -> int:
    """0 if the process is gone, or if this is not Linux."""
    with suppress(OSError):
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * mmap.PAGESIZE
    return 0


class TimeLimits(NamedTuple):
    deadline_seconds: float
    """For one try of one job."""
    silence_seconds: float
    """A child that is silent for this long is frozen."""

    @classmethod
    def of(cls, settings: Settings) -> "TimeLimits":
        return cls(settings.job_deadline_seconds, settings.job_lease_seconds)


class Child:
    """The process starts with the first job, and again after it has been ended."""

    def __init__(self, limits: TimeLimits, cache_dir: Path) -> None:
        self._cache_dir = cache_dir
        self._deadline_seconds = limits.deadline_seconds
        self._silence_seconds = max(limits.silence_seconds, LEAST_SILENCE_SECONDS)
        self._process: subprocess.Popen[bytes] | None = None
        self._gave_way: subprocess.Popen[bytes] | None = None
        self._lock = Lock()
        self._closed = False
        self._heard_at = 0.0
        self._ended_because: str | None = None

    @property
    def resident_bytes(self) -> int:
        process = self._process
        return resident_bytes(process.pid) if process and process.returncode is None else 0

    def run(self, job: Job) -> bytes:
        process, finished = self._running(), Event()
        self._heard_at, self._ended_because = time.monotonic(), None
        Thread(target=self._watch, args=(process, finished), name="watchdog", daemon=True).start()
        try:
            with job.timed():
                return self._exchange(process, job)
        finally:
            finished.set()
            if self.resident_bytes > MOST_BYTES_BETWEEN_JOBS:
                _end(process)

    def give_way(self) -> None:
        with self._lock:
            self._gave_way = self._process
            if self._process:
                _end(self._process)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._process:
                _end(self._process)

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise ChildError("the server is stopping")
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [*COMMAND, self._cache_dir],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    # Ctrl-C is for the parent, which then ends its children.
                    start_new_session=True,
                )
            return self._process

    def _exchange(self, process: subprocess.Popen[bytes], job: Job) -> bytes:
        jobs, messages = process.stdin, process.stdout
        assert jobs is not None
        assert messages is not None
        with suppress(OSError, ValueError):
            jobs.write(job.model_dump_json().encode() + b"\n")
            jobs.flush()
            status = b"alive"
            while status == b"alive":
                status, length = messages.readline().split()
                self._heard_at = time.monotonic()
            payload = messages.read(int(length))
            if status != b"ok":
                raise ChildError(payload.decode())
            if len(payload) == int(length):
                return payload
        _end(process)
        if process is self._gave_way:
            raise GaveWay
        died = f"died with exit status {process.returncode}"
        raise ChildError(f"the solver process {self._ended_because or died}")

    def _watch(self, process: subprocess.Popen[bytes], finished: Event) -> None:
        started = time.monotonic()
        while not finished.wait(HEARTBEAT_SECONDS):
            if time.monotonic() - started > self._deadline_seconds:
                self._ended_because = f"missed its deadline of {self._deadline_seconds:g} s"
            elif time.monotonic() - self._heard_at > self._silence_seconds:
                self._ended_because = f"was silent for {self._silence_seconds:g} s"
            else:
                continue
            process.kill()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


def serve_jobs() -> None:
    messages, sys.stdout = sys.stdout.buffer, sys.stderr
    one_at_a_time, working = Lock(), Event()

    def send(status: bytes, payload: bytes = b"") -> None:
        try:
            with one_at_a_time:
                messages.writelines((b"%b %d\n" % (status, len(payload)), payload))
                messages.flush()
        except OSError:
            os._exit(0)  # The parent is gone, so nobody wants the result.

    def beat() -> None:
        while working.wait():
            send(b"alive")
            time.sleep(HEARTBEAT_SECONDS)

    Thread(target=beat, daemon=True).start()
    compiled = set()
    for line in sys.stdin.buffer:
        working.set()
        try:
            job = read_job(line)
            if job.code not in compiled:
                # The compiler keeps its result on disk, so one process need do it for all.
                once_for_all(Path(sys.argv[1]), f"compile-{job.code}", job.compile)
                compiled.add(job.code)
            send(b"ok", job.run())
        except Exception as error:
            send(b"error", describe(error).encode())
        working.clear()


if __name__ == "__main__":
    serve_jobs()

"""Runs the command in a fork of a process that has imported it. That saves two seconds a time."""

import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [f"memory_oracle.{name}" for name in ("cli.lab", "processes.serve", "processes.worker")]
)
CHILD = str(Path(__file__).with_name("child.py"))


class Fork:
    """As much of subprocess.Popen as the tests use. The three streams are files."""

    def __init__(self, arguments, env, folder, stdin, stdout, stderr):
        self._process = _FORKS.Process(
            target=_run, args=(arguments, env, folder, stdin, stdout, stderr)
        )
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("memory-oracle", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, env, folder, stdin, stdout, stderr):
    from memory_oracle import cli
    from memory_oracle.jobs import child

    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    os.dup2(os.open(stdin, os.O_RDONLY), 0)
    for number, file in ((1, stdout), (2, stderr)):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND), number)
    child.COMMAND[-2:] = [CHILD]
    sys.argv = ["memory-oracle", *arguments]
    cli.main()

"""Interpreter and allocator settings for a front end, each for a reason that `make bench` shows."""

import ctypes
import platform
import sys

M_MMAP_THRESHOLD = -3


def tune_process() -> None:
    # A busy thread must hand the interpreter back to the event loop promptly (`neighbours`).
    sys.setswitchinterval(0.0001)
    if platform.libc_ver()[0] == "glibc":
        # By default each thread's heap keeps the space of the tables that it once held.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**20)

"""The checked wrapping of everything stored: a magic line, a SHA-256, the name, the payload.

The name holds the model and the solver version, so an entry under the wrong key is refused too.
"""

import hashlib
import re

MAGIC = b"memory-oracle/1\n"
_BODY = len(MAGIC) + hashlib.sha256().digest_size
HEADER_BYTES = 512
"""Enough for any name that fits a file's."""


class CorruptEntry(ValueError):
    pass


class OtherFormat(ValueError):
    """The entry seems whole, but another release wrote it."""


def seal(name: str, payload: bytes) -> bytes:
    header = name.encode() + b"\n"
    digest = hashlib.sha256(header)
    digest.update(payload)
    return b"".join((MAGIC, digest.digest(), header, payload))


def name_in(header: bytes) -> str | None:
    """The name that the start of an entry gives, unchecked."""
    name = header[_BODY:].partition(b"\n")[0]
    return name.decode(errors="replace") if header.startswith(MAGIC) else None


def unseal(name: str, entry: bytes) -> bytes:
    header = name.encode() + b"\n"
    if not entry.startswith(MAGIC):
        other_version = re.match(rb"memory-oracle/[1-9]\d*\n", entry)
        raise (OtherFormat if other_version else CorruptEntry)("it is not in this version's format")
    if hashlib.sha256(memoryview(entry)[_BODY:]).digest() != entry[len(MAGIC) : _BODY]:
        raise CorruptEntry("its checksum does not match")
    if not entry.startswith(header, _BODY):
        raise CorruptEntry("its header names something else")
    return entry[_BODY + len(header) :]

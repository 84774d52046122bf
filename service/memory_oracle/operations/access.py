"""Optional API keys."""

import hmac
from collections.abc import Iterable
from urllib.parse import unquote_to_bytes

from memory_oracle.base.errors import ErrorCode, Problem


class Access:
    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = [key.encode() for key in keys]

    @property
    def restricted(self) -> bool:
        return bool(self._keys)

    def admits(self, headers: Iterable[tuple[bytes, bytes]]) -> bool:
        """Takes HTTP headers or gRPC metadata, with lower-case names."""
        if not self._keys:
            return True
        sent = filter(None, (_offered_key(name, value) for name, value in headers))
        # A key that is not ASCII may be percent-encoded, as gRPC and some HTTP clients need.
        offers = (form for offer in sent for form in (offer, unquote_to_bytes(offer)))
        return any(hmac.compare_digest(offer, key) for offer in offers for key in self._keys)

    def check(self, headers: Iterable[tuple[bytes, bytes]]) -> None:
        if not self.admits(headers):
            cure = "send `Bearer <key>`, or the key as x-api-key"
            message = f"the API key is missing or wrong; {cure}"
            raise Problem(ErrorCode.UNAUTHORIZED, message, "authorization")


def _offered_key(name: bytes, value: bytes) -> bytes | None:
    if name == b"authorization":
        scheme, _, key = value.strip().partition(b" ")
        return key.strip() if scheme.lower() == b"bearer" else None
    return value.strip() if name == b"x-api-key" else None

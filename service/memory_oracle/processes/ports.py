"""Takes a port, or says in one line why it cannot be had."""

import errno
import os
import socket

from memory_oracle.base.errors import StartupError


def listen(host: str, port: int, flag: str) -> list[socket.socket]:
    """On every address that the host stands for, as gRPC does. `::` is IPv4 as well as IPv6."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        raise StartupError(f"host {host!r} is unknown; choose another with --host") from None
    listeners, cause = [], ""
    for family, ip in dict.fromkeys((each[0], each[4][0]) for each in found):
        try:
            listener = socket.create_server((ip, port), family=family, dualstack_ipv6=ip == "::")
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise StartupError(f"port {port} is in use; choose another with {flag}") from None
            cause = os.strerror(getattr(error, "errno", errno.EAFNOSUPPORT))
            continue
        port = listener.getsockname()[1]
        # asyncio sets TCP_NODELAY only on sockets that name their protocol. Without it, every
        # response on a kept-alive connection waits 40 ms.
        listeners.append(
            socket.socket(family, listener.type, socket.IPPROTO_TCP, listener.detach())
        )
    if not listeners:
        raise StartupError(f"cannot listen on {address(host, port)}: {cause}")
    return listeners


def check_free(host: str, port: int, flag: str) -> None:
    for listener in listen(host, port, flag):
        listener.close()


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

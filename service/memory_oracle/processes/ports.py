"""Takes a port, or says in one line why it cannot be had."""

import errno
import os
import socket

from memory_oracle.base.errors import StartupError


def listen(host: str, port: int, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        found = socket.getaddrinfo(host, port, family)[0][4][0]
        listener = socket.create_server((found, port), family=family)
    except (socket.gaierror, UnicodeError):
        raise StartupError(f"host {host!r} is unknown; choose another with --host") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartupError(f"port {port} is in use; choose another with {flag}") from None
        cause = os.strerror(error.errno or 0)
        raise StartupError(f"cannot listen on {address(host, port)}: {cause}") from None
    # asyncio sets TCP_NODELAY only on sockets that name their protocol. Without it, every reply
    # on a kept-alive connection waits 40 ms.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

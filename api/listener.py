"""The server's socket. Bound here, because uvicorn would exit the process over a taken port."""

import errno
import socket

from tandem.actors.errors import StartupError


def bind(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} on {host} is already in use; free it, or choose another --port."
            raise StartupError(message) from None
        message = f"{host}:{port} cannot be listened on ({error.strerror}); check --host and --port."
        raise StartupError(message) from None
    # Connections inherit it, so a token leaves at once.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

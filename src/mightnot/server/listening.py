"""The socket that the server listens on."""

import errno
import socket
from ipaddress import ip_address

from mightnot.errors import InputError


def listen(host: str, port: int) -> socket.socket:
    """Bound here and not by uvicorn, which logs a failure and exits."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; give another with --port, or --port 0 for a free one") from None
        if code == errno.EACCES:
            raise InputError(f"this user may not listen on port {port}; give a --port from 1024 up") from None
        raise InputError(f"{host!r} is not an address of this machine; give --host one such as 127.0.0.1") from None
    # asyncio skips this for such a socket, and each reply on a kept connection would then wait for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ip_address(host).is_unspecified:
        return f"http://localhost:{port}"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

"""Clients that connect and then get nowhere."""

import contextlib
import itertools
import socket
from collections.abc import Iterator

OPENINGS = (
    b"",
    b"GET /metrics HTTP/1.1\r\nHost: exporter\r\nAccept: ",
    b"POST /api/v1/read HTTP/1.1\r\nHost: exporter\r\nContent-Length: 1000\r\n\r\nhalf",
    # Asks for more than the kernel's buffers hold, and reads none of it.
    b"GET /metrics HTTP/1.1\r\nHost: exporter\r\n\r\n" * 8,
)


@contextlib.contextmanager
def stalled_clients(port: int, count: int) -> Iterator[None]:
    """Equal parts are silent, stop within the headers, stop within the body, and never read the answer."""
    with contextlib.ExitStack() as stack:
        for opening in itertools.islice(itertools.cycle(OPENINGS), count):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.settimeout(30)
            client.connect(("127.0.0.1", port))
            client.sendall(opening)
        yield

"""Cutting off clients that hold one of the server's threads and hardly send or read."""

import socket
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from time import monotonic
from typing import Any
from weakref import WeakSet

from cheroot.makefile import MakeFile
from cheroot.server import HTTPConnection, HTTPServer

# A client falls behind while the server waits for it, and catches up by a second for so many bytes.
MIN_BYTES_PER_SECOND = 1024
MAX_SECONDS_BEHIND = 120
# While other requests wait for a thread. Uploads and videos go on from where they were cut.
MAX_SECONDS_BEHIND_WHEN_BUSY = 2


class _MeteredSocket(socket.socket):
    _behind = 0.0
    _waiting_since: float | None = None
    _is_cut = False

    def seconds_behind(self) -> float:
        """Zero while it is the site that is working."""
        since = self._waiting_since
        return 0 if since is None else self._behind + monotonic() - since

    def cut(self) -> None:
        self._is_cut = True
        with suppress(OSError):
            self.shutdown(socket.SHUT_RDWR)

    def recv_into(self, *args: Any) -> int:
        count = self._metered(super().recv_into, *args)
        if self._is_cut:
            # Half a form would otherwise pass for the whole. Cheroot knows a timeout by its words.
            raise TimeoutError("timed out")
        return count

    def send(self, *args: Any) -> int:
        return self._metered(super().send, *args)

    def _metered(self, transfer: Callable[..., int], *args: Any) -> int:
        self._waiting_since = monotonic()
        try:
            count = transfer(*args)
            self._behind = max(0, self.seconds_behind() - count / MIN_BYTES_PER_SECOND)
            return count
        finally:
            self._waiting_since = None


class Clients:
    def __init__(self) -> None:
        self._sockets: WeakSet[_MeteredSocket] = WeakSet()
        self._lock = Lock()

    def connection(
        self, server: HTTPServer, accepted: socket.socket, makefile: Any = MakeFile
    ) -> HTTPConnection:
        metered = _MeteredSocket(fileno=accepted.detach())
        metered.settimeout(server.timeout)
        with self._lock:
            self._sockets.add(metered)
        return HTTPConnection(server, metered, makefile)

    def cut_slowest(self, waiting_requests: int) -> None:
        slowest_first = sorted(self._all(), key=_MeteredSocket.seconds_behind, reverse=True)
        for place, client in enumerate(slowest_first):
            limit = MAX_SECONDS_BEHIND_WHEN_BUSY if place < waiting_requests else MAX_SECONDS_BEHIND
            if client.seconds_behind() > limit:
                client.cut()

    def cut_all(self) -> None:
        for client in self._all():
            client.cut()

    def _all(self) -> list[_MeteredSocket]:
        with self._lock:
            return list(self._sockets)

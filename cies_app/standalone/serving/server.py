"""The web server. Cheroot passes a request's body on as it arrives, so a video is written once."""

import socket
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from threading import Thread, Timer
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cheroot.wsgi import Server

from cies_app.standalone.serving.slow_clients import MAX_SECONDS_BEHIND, Clients
from grading.errors import BadInput

# Each upload and each playing video holds a thread, and a whole class hands in at the deadline.
THREADS = 400
# Further connections wait for a thread, and past so many they get a 503.
MAX_WAITING = 1000
# Each thread's socket, file and database. Many systems start a program with 1,024 or fewer.
OPEN_FILES = 6 * THREADS + MAX_WAITING
WATCH_SECONDS = 0.5
LARGEST_HEADERS_BYTES = 64 * 1024
DISCARD_BLOCK_BYTES = 64 * 1024
SECONDS_TO_FINISH = 2


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@contextmanager
def listening(application: WSGIApplication, host: str, port: int) -> Iterator[int]:
    """Answer requests in the background. Yields the port, which the system chooses if it is 0."""
    _allow_open_files()
    server = Server(
        (host, port),
        _discarding_unread_bodies(application),
        numthreads=THREADS,
        server_name="CIES",
        request_queue_size=socket.SOMAXCONN,
        accepted_queue_size=MAX_WAITING,
        accepted_queue_timeout=0,
        timeout=MAX_SECONDS_BEHIND,
        shutdown_timeout=SECONDS_TO_FINISH,
    )
    clients = Clients()
    server.ConnectionClass = clients.connection
    server.max_request_header_size = LARGEST_HEADERS_BYTES
    try:
        server.prepare()
    except OSError as error:
        # Cheroot words the cause as "... -- (address: [Errno n] cause)".
        cause = str(error).rpartition("] ")[2].rstrip(")")
        raise BadInput(
            authority(host, port), f"cannot listen here ({cause}); choose another with --port"
        ) from None
    Thread(target=server.serve, name="web", daemon=True).start()
    Thread(target=_watch, args=(server, clients), name="slow clients", daemon=True).start()
    try:
        yield int(server.bind_addr[1])
    finally:
        # Cheroot would wait for a paused video's connection for as long as it may stay silent.
        cutting = Timer(SECONDS_TO_FINISH, clients.cut_all)
        cutting.start()
        server.stop()
        cutting.cancel()


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(OPEN_FILES, most)), most))


def _watch(server: Server, clients: Clients) -> None:
    while server.ready:
        clients.cut_slowest(server.requests.qsize)
        time.sleep(WATCH_SECONDS)


def _discarding_unread_bodies(application: WSGIApplication) -> WSGIApplication:
    """Left to itself, Cheroot reads the rest of a refused upload into memory in one piece."""

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = application(environ, start_response)
        # Cheroot meets a broken connection again when it answers, and then cleans up.
        with suppress(OSError):
            while environ["wsgi.input"].read(DISCARD_BLOCK_BYTES):
                pass
        return response

    return respond

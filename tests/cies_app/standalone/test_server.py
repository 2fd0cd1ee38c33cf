import socket
from contextlib import ExitStack, suppress
from itertools import repeat
from threading import Event

import pytest

from cies_app.standalone.serving import server, slow_clients
from tests.processes import PATIENCE_SECONDS, wait_for

GET = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n\r\n"


@pytest.fixture
def patient(monkeypatch):
    """So that no connection ends merely because time has passed."""
    for module in (server, slow_clients):
        monkeypatch.setattr(module, "MAX_SECONDS_BEHIND", 3600)


@pytest.fixture
def connect():
    with ExitStack() as opened:

        def connect(port, sent=b""):
            client = socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
            opened.enter_context(client).sendall(sent)
            return client

        yield connect


def endless_video(environ, start_response):
    start_response("200 OK", [])
    return repeat(bytes(1024**2))


def test_stopping_cuts_off_a_viewer_who_has_paused(patient):
    with socket.socket() as viewer:
        with server.listening(endless_video, "127.0.0.1", 0) as port:
            viewer.connect(("127.0.0.1", port))
            viewer.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert viewer.recv(15) == b"HTTP/1.1 200 OK"

        with viewer.makefile("rb") as rest:
            assert b"Transfer-Encoding: chunked" in rest.read()


@pytest.mark.parametrize("sent", [b"", GET[:20], POST], ids=["nothing", "half a head", "no body"])
def test_more_silent_connections_than_threads_keep_nobody_out(patient, connect, sent):
    with server.listening(endless_video, "127.0.0.1", 0) as port:
        for _ in range(server.THREADS + 50):
            connect(port, sent)
        assert connect(port, GET).recv(15) == b"HTTP/1.1 200 OK"


def test_a_paused_viewer_gives_way_to_a_request_that_waits(patient, connect, monkeypatch):
    monkeypatch.setattr(server, "THREADS", 1)
    with server.listening(endless_video, "127.0.0.1", 0) as port:
        for _ in range(2):
            assert connect(port, GET).recv(15) == b"HTTP/1.1 200 OK"


def test_a_trickle_is_cut_off_and_its_half_never_passes_for_the_whole(connect, monkeypatch):
    monkeypatch.setattr(slow_clients, "MAX_SECONDS_BEHIND", 1)
    outcomes = []

    def read_form(environ, start_response):
        try:
            outcomes.append(environ["wsgi.input"].read())
        except TimeoutError:
            outcomes.append("cut off")
        start_response("204 No Content", [])
        return []

    def trickle():
        with suppress(OSError):
            client.sendall(b"x")
        return outcomes

    with server.listening(read_form, "127.0.0.1", 0) as port:
        client = connect(port, POST)
        assert wait_for(trickle) == ["cut off"]


def test_past_the_limit_a_connection_is_refused_and_the_others_are_served(connect, monkeypatch):
    monkeypatch.setattr(server, "THREADS", 1)
    monkeypatch.setattr(server, "MAX_WAITING", 1)
    started, may_end = Event(), Event()

    def slow_page(environ, start_response):
        started.set()
        may_end.wait(PATIENCE_SECONDS)
        start_response("204 No Content", [])
        return []

    with server.listening(slow_page, "127.0.0.1", 0) as port:
        served = connect(port, GET)
        started.wait(PATIENCE_SECONDS)
        waiting = connect(port, GET)
        assert connect(port).recv(12) == b"HTTP/1.1 503"
        may_end.set()
        assert [served.recv(12), waiting.recv(12)] == [b"HTTP/1.1 204"] * 2

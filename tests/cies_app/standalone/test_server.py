import socket
from itertools import repeat

from cies_app.standalone import server


def endless_video(environ, start_response):
    start_response("200 OK", [])
    return repeat(bytes(1024**2))


def test_stopping_cuts_off_a_viewer_who_has_paused(monkeypatch):
    monkeypatch.setattr(server, "SILENT_CONNECTION_SECONDS", 3600)

    with socket.socket() as viewer:
        with server.listening(endless_video, "127.0.0.1", 0) as port:
            viewer.connect(("127.0.0.1", port))
            viewer.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert viewer.recv(15) == b"HTTP/1.1 200 OK"

        with viewer.makefile("rb") as rest:
            assert b"Transfer-Encoding: chunked" in rest.read()

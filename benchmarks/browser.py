"""The requests of one signed-in browser, at little cost to the machine that it shares."""

import hashlib
import time
from base64 import b64encode
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection, HTTPException
from typing import Any

TOKEN = "t" * 32
PATIENCE_SECONDS = 120
# As static/cies/tus.js sizes them on a fast line.
FIRST_PIECE_BYTES, LARGEST_PIECE_BYTES = 1024**2, 32 * 1024**2


class Failed(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    headers: Message
    body: bytes


class Browser:
    """Nothing is tried twice. Each answer's kind and seconds are added to `log`."""

    def __init__(self, port: int, session: str, log: list[tuple[str, float]]) -> None:
        self._port, self._log = port, log
        self._headers = {
            "Cookie": f"{session}; csrftoken={TOKEN}",
            "X-CSRFToken": TOKEN,
            "Connection": "close",
        }

    def ask(
        self,
        kind: str,
        address: str,
        method: str = "GET",
        body: bytes | None = None,
        headers: dict[str, Any] | None = None,
        expected: int = 200,
    ) -> Answer:
        connection = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_SECONDS)
        began = time.perf_counter()
        try:
            connection.request(method, address, body, self._headers | (headers or {}))
            response = connection.getresponse()
            answer = Answer(response.headers, response.read())
        except (OSError, HTTPException) as error:
            raise Failed(f"{kind}: {error!r}") from error
        finally:
            connection.close()
        if response.status != expected:
            raise Failed(f"{kind}: status {response.status}")
        self._log.append((kind, time.perf_counter() - began))
        return answer

    def hand_in(self, assignment: str, recording: bytes) -> str:
        """By tus. Returns the receipt's address."""
        tus = {"Tus-Resumable": "1.0.0"}
        name = f"filename {b64encode(b'talk.mp4').decode()}"
        described = {"Upload-Length": len(recording), "Upload-Metadata": name}
        begun = self.ask("begin", f"{assignment}uploads/", "POST", b"", tus | described, 201)
        offset, size = 0, FIRST_PIECE_BYTES
        while piece := recording[offset : offset + size]:
            headers = tus | {
                "Content-Type": "application/offset+octet-stream",
                "Upload-Offset": offset,
                "Upload-Checksum": f"sha256 {b64encode(hashlib.sha256(piece).digest()).decode()}",
            }
            offset, size = offset + len(piece), min(2 * size, LARGEST_PIECE_BYTES)
            kind = "last piece" if offset == len(recording) else "piece"
            answer = self.ask(kind, begun.headers["Location"], "PATCH", piece, headers, 204)
        return answer.headers["CIES-Receipt"]

"""Uploads a large recording to a real `cies serve`, through three cuts and one killed server.

Prints whether the stored file has the right hash, and how much the web process grew. Linux only.
"""

import argparse
import hashlib
import json
import os
import random
import re
import socket
import struct
import subprocess
import sys
import time
from base64 import b64encode
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

CIES = [sys.executable, "-m", "cies_app.standalone"]
SAMPLE = Path(__file__).resolve().parents[1] / "cies_app/standalone/demo/samples/bees.mp4"
MIB = 1024**2
TOKEN = "t" * 32
# The share of the file at which each request ends, and how.
BREAKS = [(0.2, "cut"), (0.4, "cut"), (0.6, "kill"), (0.8, "cut")]

CLASSROOM = """
from django.contrib.auth.models import User
from django.test import Client
from cies_app.models import TeachingUnit
from cies_app.services.assignments import assignments
from cies_app.services.enrolment import courses
teacher, student = User.objects.create_superuser("teacher"), User.objects.create_user("student")
course = courses.create_course(teacher, TeachingUnit.with_slug(), "Physics")
courses.roster().enrol(course, student, "student")
(client := Client()).force_login(student)
print(assignments.set_assignment(teacher, course, "Talk").pk, client.cookies["cies_session"].value)
"""


def write_recording(path: Path, size: int) -> str:
    """A playable MP4, filled up by a `free` box in which no two blocks are alike. Its SHA-256."""
    start = SAMPLE.read_bytes()
    noise = random.Random(0).randbytes(MIB)
    with path.open("w+b") as file:
        file.write(start + struct.pack(">I4sQ", 1, b"free", size - len(start)))
        while (position := file.tell()) < size:
            file.write((position.to_bytes(8) + noise)[: size - position])
        file.seek(0)
        return hashlib.file_digest(file, "sha256").hexdigest()


class Site:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.growth_bytes: list[int] = []
        self.start()
        shell = [*CIES, "manage", "--data", str(data), "shell", "--no-imports", "-c", CLASSROOM]
        self.assignment, self.session = subprocess.check_output(shell, text=True).split()

    def start(self) -> None:
        self.process = subprocess.Popen(
            [*CIES, "serve", "--data", str(self.data), "--port", "0"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            # No analysis is measured here, so no model is loaded.
            env=os.environ | {"CIES_MODELS": f"{os.devnull}/models"},
        )
        assert self.process.stdout
        addresses = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in self.process.stdout)
        self.port = int(next(filter(None, addresses))[1])
        self.idle_bytes = self._memory("VmRSS")

    def kill(self) -> None:
        self.growth_bytes.append(self._memory("VmHWM") - self.idle_bytes)
        self.process.kill()
        self.process.communicate()

    def _memory(self, measure: str) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{measure}:\s+(\d+)", status)[0]) * 1024

    def begin(self, method: str, url: str, headers: dict[str, Any]) -> HTTPConnection:
        connection = HTTPConnection("127.0.0.1", self.port)
        own = {
            "Cookie": f"cies_session={self.session}; csrftoken={TOKEN}",
            "X-CSRFToken": TOKEN,
            "Tus-Resumable": "1.0.0",
        }
        connection.request(method, url, headers=own | headers)
        return connection

    def ask(self, method: str, url: str, headers: dict[str, Any] | None = None) -> HTTPResponse:
        return self.begin(method, url, {"Connection": "close", **(headers or {})}).getresponse()


def send(site: Site, recording: Path) -> tuple[str, list[int]]:
    """The receipt's URL, and the offsets from which the upload went on."""
    size = recording.stat().st_size
    described = {"Upload-Length": size, "Upload-Metadata": f"filename {b64encode(b'a').decode()}"}
    url = site.ask("POST", f"/assignments/{site.assignment}/uploads/", described).headers[
        "Location"
    ]
    offsets = []
    for share, ending in [*BREAKS, (1, "")]:
        offsets.append(offset := int(site.ask("HEAD", url).headers["Upload-Offset"]))
        headers = {
            "Content-Type": "application/offset+octet-stream",
            "Content-Length": size - offset,
            "Upload-Offset": offset,
        }
        with closing(site.begin("PATCH", url, headers)) as sending, recording.open("rb") as file:
            sending.sock.sendfile(file, offset, int(size * share) - offset)
            if ending == "kill":
                site.kill()
                site.start()
                continue
            if ending == "cut":
                sending.sock.shutdown(socket.SHUT_WR)
            # After a cut, the answer only tells that the site has noticed.
            answer = sending.getresponse()
    return answer.headers["CIES-Receipt"], offsets[1:]


def measure(size: int, folder: Path) -> dict[str, Any]:
    sha256 = write_recording(recording := folder / "recording.mp4", size)
    site = Site(folder / "site")
    try:
        began = time.monotonic()
        receipt, offsets = send(site, recording)
        seconds = time.monotonic() - began
        page = site.ask("GET", receipt).read().decode()
    finally:
        site.kill()
    (original,) = site.data.glob("media/*/submissions/*/original")
    with original.open("rb") as stored:
        stored_sha256 = hashlib.file_digest(stored, "sha256").hexdigest()
    return {
        "bytes": size,
        "resumed_at": offsets,
        "right_hash": stored_sha256 == sha256 and sha256 in page,
        "web_process_growth_mb": round(max(site.growth_bytes) / 1e6, 1),
        "seconds": round(seconds, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, default=2048, help="the file's size (default: 2048)")
    with TemporaryDirectory(prefix="cies-large-upload-") as folder:
        print(json.dumps(measure(parser.parse_args().mib * MIB, Path(folder))))


if __name__ == "__main__":
    main()

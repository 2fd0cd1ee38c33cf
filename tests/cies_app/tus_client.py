"""A tus client over Django's test client."""

import hashlib
from base64 import b64encode

from tests.cies_app.classroom import signed_in, url

PIECE_TYPE = "application/offset+octet-stream"


def checksum(content, algorithm="sha256"):
    return f"{algorithm} {b64encode(hashlib.new(algorithm, content).digest()).decode()}"


class Tus:
    def __init__(self, user, assignment, endpoint="new_upload", **options):
        self.client = signed_in(user, headers={"Tus-Resumable": "1.0.0"}, **options)
        self.endpoint = url(endpoint, assignment)

    def create(self, length, **described):
        pairs = (
            f"{key} {b64encode(str(text).encode()).decode()}" for key, text in described.items()
        )
        headers = {"Upload-Length": str(length), "Upload-Metadata": ",".join(pairs)}
        answer = self.client.post(self.endpoint, headers=headers)
        self.url = answer.get("Location")
        return answer

    def patch(self, offset, content, digest=None, **environ):
        headers = {"Upload-Offset": str(offset)} | ({"Upload-Checksum": digest} if digest else {})
        environ = {"CONTENT_TYPE": PIECE_TYPE} | environ
        return self.client.patch(self.url, content, PIECE_TYPE, headers=headers, **environ)

    def offset(self):
        return int(self.client.head(self.url)["Upload-Offset"])

    def hand_in(self, content, **described):
        """The first refusal, or the answer to the last byte."""
        created = self.create(len(content), **described)
        return self.patch(0, content) if created.status_code == 201 else created

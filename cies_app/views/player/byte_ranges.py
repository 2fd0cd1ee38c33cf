"""Streaming a stored file in the parts that a player asks for, which Django does not do."""

import re
from typing import IO

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

BLOCK_BYTES = 256 * 1024
# One range. Any other header may be ignored, and the whole file sent (RFC 9110, 14.2).
ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII | re.IGNORECASE)


def asked_range(header: str, size: int) -> range | None:
    """`None` for the whole file; an empty range if none of the asked bytes exist."""
    match = ONE_RANGE.fullmatch(header.strip())
    first, last = match.groups() if match else ("", "")
    if not first:
        return range(max(0, size - int(last)), size) if last else None
    if not last:
        return range(int(first), size)
    return range(int(first), min(int(last) + 1, size)) if int(first) <= int(last) else None


class _Part:
    """A file that ends early. It has no `fileno`, so no server's sendfile can overrun it."""

    def __init__(self, file: IO[bytes], part: range) -> None:
        file.seek(part.start)
        self.file, self.left = file, len(part)

    def read(self, size: int) -> bytes:
        block = self.file.read(min(size, self.left))
        self.left -= len(block)
        return block

    def close(self) -> None:
        self.file.close()


def ranged_response(request: HttpRequest, file: FieldFile, content_type: str) -> HttpResponseBase:
    size = file.size
    asked = asked_range(request.headers.get("Range", ""), size)
    if asked is not None and not asked:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    part = asked or range(size)
    body = range(0) if request.method == "HEAD" else part
    response = FileResponse(_Part(file.open("rb"), body), content_type=content_type)
    response.block_size = BLOCK_BYTES
    response["Accept-Ranges"] = "bytes"
    response["Content-Length"] = len(part)
    response["X-Content-Type-Options"] = "nosniff"
    if asked:
        response.status_code = 206
        response["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
    return response

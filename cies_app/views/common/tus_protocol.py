"""The headers and methods of tus 1.0.0, whatever the bytes are for."""

import re
from base64 import b64decode
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.utils.translation import gettext as _

from cies_app.services.recordings.disk import full_disk_explained
from cies_app.services.recordings.upload_bytes import Checksum, Piece
from cies_app.views.common.pages import View, page, status_of

VERSION = "1.0.0"
ALGORITHMS = ("sha256", "sha1")
PIECE_TYPE = "application/offset+octet-stream"
LONGEST_METADATA = 4096
METADATA_PAIR = re.compile(r"([!-~]+)(?: ([A-Za-z0-9+/=]*))?")


class _BadHeader(ValidationError):
    def __init__(self, name: str, code: str = "malformed") -> None:
        super().__init__(_("The header %s is missing or not valid.") % name, code=code)


def endpoint(view: View) -> View:
    @wraps(view)
    def respond(request: HttpRequest, **keys: Any) -> HttpResponse:
        try:
            with full_disk_explained():
                response = view(request, **keys)
        except Http404:
            response = JsonResponse({"error": _("There is no such upload.")}, status=404)
        except ValidationError as error:
            headers = getattr(error, "headers", None)
            refusal = {"error": error.messages[0]}
            response = JsonResponse(refusal, status=status_of(error), headers=headers)
        response["Tus-Resumable"] = response["Tus-Version"] = VERSION
        return response

    # A host's ATOMIC_REQUESTS would hold the database for the length of the transfer.
    return transaction.non_atomic_requests(
        page("OPTIONS", "HEAD", "POST", "PATCH", "DELETE")(respond)
    )


def dispatch(
    request: HttpRequest, most_bytes: int, extensions: str, **answers: Callable[[], HttpResponse]
) -> HttpResponse:
    # Only over POST, so that no method that the CSRF check passes can change anything.
    override = request.method == "POST" and request.headers.get("X-HTTP-Method-Override")
    method = str(override or request.method).upper()
    if method == "OPTIONS":
        abilities = {
            "Tus-Extension": extensions,
            "Tus-Checksum-Algorithm": ",".join(ALGORITHMS),
            "Tus-Max-Size": most_bytes,
        }
        return HttpResponse(status=204, headers=abilities)
    if method not in answers:
        return HttpResponseNotAllowed(["OPTIONS", *answers])
    if request.headers.get("Tus-Resumable") != VERSION:
        raise _BadHeader("Tus-Resumable", "version")
    return answers[method]()


def piece_in(request: HttpRequest) -> Piece:
    if request.content_type != PIECE_TYPE:
        raise _BadHeader("Content-Type", "media_type")
    # Django reads no body of unknown length.
    if "Transfer-Encoding" in request.headers:
        raise _BadHeader("Content-Length", "length")
    size = number_in(request, "Content-Length") if request.headers.get("Content-Length") else 0
    return Piece(number_in(request, "Upload-Offset"), size, request.read, _checksum(request))


def number_in(request: HttpRequest, header: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text := str(request.headers.get(header, ""))):
        raise _BadHeader(header)
    return int(text)


def _checksum(request: HttpRequest) -> Checksum | None:
    if (header := request.headers.get("Upload-Checksum")) is None:
        return None
    try:
        algorithm, digest = header.split(" ")
        if algorithm in ALGORITHMS:
            return Checksum(algorithm, b64decode(digest, validate=True))
    except ValueError:
        pass
    raise _BadHeader("Upload-Checksum")


def read_metadata(header: str) -> dict[str, str]:
    described: dict[str, str] = {}
    for text in header.split(",") if header else []:
        pair = METADATA_PAIR.fullmatch(text.strip(" "))
        if not pair or pair[1] in described or len(header) > LONGEST_METADATA:
            raise _BadHeader("Upload-Metadata")
        try:
            value = b64decode(pair[2] or "", validate=True)
        except ValueError:
            raise _BadHeader("Upload-Metadata") from None
        described[pair[1]] = value.decode(errors="replace").replace("\0", "")
    return described

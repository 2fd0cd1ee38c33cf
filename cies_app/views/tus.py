"""Resumable uploads over tus 1.0.0. docs/uploads.md describes what a client sends and gets."""

import re
from base64 import b64decode
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.urls import reverse
from django.utils.http import http_date
from django.utils.translation import gettext as _

from cies_app.adapter import Role
from cies_app.models import Upload
from cies_app.services import access, uploads
from cies_app.services.hand_in import recording_limits
from cies_app.services.upload_bytes import Checksum, Piece
from cies_app.views.pages import View, page, status_of

VERSION = "1.0.0"
ALGORITHMS = ("sha256", "sha1")
PIECE_TYPE = "application/offset+octet-stream"
LONGEST_METADATA = 4096
METADATA_PAIR = re.compile(r"([!-~]+)(?: ([A-Za-z0-9+/=]*))?")


class _BadHeader(ValidationError):
    def __init__(self, name: str, code: str = "malformed") -> None:
        super().__init__(_("The header %s is missing or not valid.") % name, code=code)


def _tus(view: View) -> View:
    @wraps(view)
    def respond(request: HttpRequest, **keys: Any) -> HttpResponse:
        try:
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


def _dispatch(request: HttpRequest, **answers: Callable[[], HttpResponse]) -> HttpResponse:
    # Only over POST, so that no method that the CSRF check passes can change anything.
    override = request.method == "POST" and request.headers.get("X-HTTP-Method-Override")
    method = str(override or request.method).upper()
    if method == "OPTIONS":
        abilities = {
            "Tus-Extension": "creation,checksum,termination,expiration",
            "Tus-Checksum-Algorithm": ",".join(ALGORITHMS),
            "Tus-Max-Size": int(recording_limits().bytes),
        }
        return HttpResponse(status=204, headers=abilities)
    if method not in answers:
        return HttpResponseNotAllowed(["OPTIONS", *answers])
    if request.headers.get("Tus-Resumable") != VERSION:
        raise _BadHeader("Tus-Resumable", "version")
    return answers[method]()


@_tus
def new_upload(request: HttpRequest, assignment_id: UUID, practice: bool = False) -> HttpResponse:
    """The address alone says whether it is a practice run."""
    sender = request.user
    assignment = access.assignment_for(sender, assignment_id)
    if practice:
        access.require(Role.STUDENT, sender, assignment.course)

    def create() -> HttpResponse:
        length = _number(request, "Upload-Length")
        metadata = request.headers.get("Upload-Metadata", "")
        described = _read_metadata(metadata)
        student = sender
        if access.teaches(sender, assignment.course):
            student = access.student_for(sender, assignment.course, described.get("student", ""))
        upload = uploads.begin(
            sender, student, assignment, length, described, metadata, practice=practice
        )
        response = _state(upload, 201)
        response["Location"] = reverse("cies:upload", args=[upload.pk])
        return response

    return _dispatch(request, POST=create)


@_tus
def upload(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    upload = uploads.upload_for(request.user, upload_id)

    def describe() -> HttpResponse:
        response = _state(upload, 200)
        response["Upload-Length"] = upload.length
        if upload.metadata:
            response["Upload-Metadata"] = upload.metadata
        return response

    def add() -> HttpResponse:
        uploads.send(upload, _piece(request))
        return _state(upload, 204)

    def end() -> HttpResponse:
        uploads.cancel(upload)
        return HttpResponse(status=204)

    return _dispatch(request, HEAD=describe, PATCH=add, DELETE=end)


def _state(upload: Upload, status: int) -> HttpResponse:
    response = HttpResponse(status=status, headers={"Upload-Offset": upload.offset})
    response["Upload-Expires"] = http_date(upload.expires_at.timestamp())
    if upload.submission_id:
        response["CIES-Receipt"] = reverse("cies:submission", args=[upload.submission_id])
    return response


def _piece(request: HttpRequest) -> Piece:
    if request.content_type != PIECE_TYPE:
        raise _BadHeader("Content-Type", "media_type")
    # Django reads no body of unknown length.
    if "Transfer-Encoding" in request.headers:
        raise _BadHeader("Content-Length", "length")
    size = _number(request, "Content-Length") if request.headers.get("Content-Length") else 0
    return Piece(_number(request, "Upload-Offset"), size, request.read, _checksum(request))


def _number(request: HttpRequest, header: str) -> int:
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


def _read_metadata(header: str) -> dict[str, str]:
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

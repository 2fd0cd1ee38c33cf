"""Resumable uploads over tus 1.0.0. docs/integrators/rest.md says what a client sends and gets."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import http_date

from cies_app.adapter import Role
from cies_app.models import Upload
from cies_app.services import access, uploads
from cies_app.services.hand_in import recording_limits
from cies_app.views.common.tus_protocol import (
    dispatch,
    endpoint,
    number_in,
    piece_in,
    read_metadata,
)

EXTENSIONS = "creation,checksum,termination,expiration"


@endpoint
def new_upload(request: HttpRequest, assignment_id: UUID, practice: bool = False) -> HttpResponse:
    """The address alone says whether it is a practice run."""
    sender = request.user
    assignment = access.assignment_for(sender, assignment_id)
    if practice:
        access.require(Role.STUDENT, sender, assignment.course)

    def create() -> HttpResponse:
        length = number_in(request, "Upload-Length")
        metadata = request.headers.get("Upload-Metadata", "")
        described = read_metadata(metadata)
        student = sender
        if access.teaches(sender, assignment.course):
            student = access.student_for(sender, assignment.course, described.get("student", ""))
        upload = uploads.begin(
            sender, student, assignment, length, described, metadata, practice=practice
        )
        response = _state(upload, 201)
        response["Location"] = reverse("cies:upload", args=[upload.pk])
        return response

    return dispatch(request, int(recording_limits().bytes), EXTENSIONS, POST=create)


@endpoint
def upload(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    upload = uploads.upload_for(request.user, upload_id)

    def describe() -> HttpResponse:
        response = _state(upload, 200)
        response["Upload-Length"] = upload.length
        if upload.metadata:
            response["Upload-Metadata"] = upload.metadata
        return response

    def add() -> HttpResponse:
        uploads.send(upload, piece_in(request))
        return _state(upload, 204)

    def end() -> HttpResponse:
        uploads.cancel(upload)
        return HttpResponse(status=204)

    return dispatch(
        request, int(recording_limits().bytes), EXTENSIONS, HEAD=describe, PATCH=add, DELETE=end
    )


def _state(upload: Upload, status: int) -> HttpResponse:
    response = HttpResponse(status=status, headers={"Upload-Offset": upload.offset})
    response["Upload-Expires"] = http_date(upload.expires_at.timestamp())
    if upload.submission_id:
        response["CIES-Receipt"] = reverse("cies:submission", args=[upload.submission_id])
    return response

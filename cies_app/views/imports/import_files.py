"""How the files of an import arrive: whole from a plain form, or over tus from its script."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import TooManyFilesSent, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from cies_app.adapter import Role
from cies_app.forms.base import Form
from cies_app.models import Assignment, StagedFile
from cies_app.services import access
from cies_app.services.imports import limits, staging
from cies_app.services.recordings.disk import DiskFull, full_disk_explained
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.common.tus_protocol import (
    dispatch,
    endpoint,
    number_in,
    piece_in,
    read_metadata,
)
from cies_app.views.common.uploads import receive_upload

EXTENSIONS = "creation,checksum"


def taught(request: HttpRequest, assignment_id: UUID) -> Assignment:
    """Checked here as well as in the services, so that nobody else's body is ever read."""
    assignment = access.assignment_for(request.user, assignment_id)
    access.require(Role.TEACHER, request.user, assignment.course)
    return assignment


def page_of(assignment: Assignment, past: bool = False) -> str:
    return reverse("cies:past_videos" if past else "cies:import", args=[assignment.pk])


def sending_context(assignment: Assignment, past: bool = False) -> dict[str, Any]:
    """What `parts/import_files.html` needs."""
    tus_name = "cies:past_upload" if past else "cies:import_upload"
    return {
        "course": assignment.course,
        "assignment": assignment,
        "files_url": page_of(assignment, past),
        "tus_url": reverse(tus_name, args=[assignment.pk]),
        "most_bytes": limits.most_bytes(),
        "most_files": limits.MAX_FILES,
        "most_files_at_once": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }


@contextmanager
def full_disk_explained_to_a_teacher() -> Iterator[None]:
    try:
        with full_disk_explained():
            yield
    except DiskFull as full:
        cause = _("The site's disk is full. Tell its administrator, and go on when there is room.")
        raise DiskFull(cause) from full


def stage_files(request: HttpRequest, assignment: Assignment, past: bool = False) -> HttpResponse:
    """Those of a plain form."""
    back = redirect(page_of(assignment, past))

    def stage(form: Form) -> HttpResponse:
        if refusals := form.non_field_errors().as_data():
            raise refusals[0]
        if not (files := request.FILES.getlist("files")):
            raise ValidationError(_("Choose a ZIP or some videos."))
        for file in files:
            staging.add_whole(request.user, assignment, file, past)
        return back

    try:
        with refusal_announced(request), full_disk_explained_to_a_teacher():
            return receive_upload(request, Form, limits.refuse_if_too_large, stage)
    except TooManyFilesSent:
        cause = _("Nothing was kept. Send at most %(most)d files at a time, or one ZIP of them.")
        messages.error(request, cause % {"most": settings.DATA_UPLOAD_MAX_NUMBER_FILES})
    return back


@endpoint
def new_file(request: HttpRequest, assignment_id: UUID, past: bool = False) -> HttpResponse:
    """A file that was begun before goes on where it stopped."""
    assignment = taught(request, assignment_id)

    @full_disk_explained_to_a_teacher()
    def create() -> HttpResponse:
        size = number_in(request, "Upload-Length")
        described = read_metadata(request.headers.get("Upload-Metadata", ""))
        name, stamp = described.get("filename") or "recording", described.get("fingerprint", "")
        staged = staging.announce(request.user, assignment, name, size, stamp, past)
        response = _state(staged, 201)
        response["Location"] = reverse("cies:staged_file", args=[staged.pk])
        return response

    return dispatch(request, limits.most_bytes(), EXTENSIONS, POST=create)


@endpoint
def staged_file(request: HttpRequest, staged_id: int) -> HttpResponse:
    staged = staging.staged_for(request.user, staged_id)

    @full_disk_explained_to_a_teacher()
    def add() -> HttpResponse:
        staging.add_piece(staged, piece_in(request))
        return _state(staged, 204)

    return dispatch(
        request, limits.most_bytes(), EXTENSIONS, HEAD=lambda: _state(staged, 200), PATCH=add
    )


def _state(staged: StagedFile, status: int) -> HttpResponse:
    headers = {"Upload-Offset": staged.received, "Upload-Length": staged.size}
    response = HttpResponse(status=status, headers=headers)
    if staged.listed:
        response["CIES-Receipt"] = page_of(staged.batch.assignment, staged.batch.past)
    return response

"""One method of an endpoint: who may call it, what it takes and what it gives."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.fields import Strict
from cies_app.services import access
from cies_app.services.recordings.disk import full_disk_explained

Handler = Callable[..., Any]

# A multipart body's other fields and its boundaries.
OVERHEAD_BYTES = 16 * 1024


@dataclass(frozen=True)
class Shape:
    """As the schema describes it."""

    takes: type[Serializer] | None = None
    query: type[Serializer] | None = None
    gives: type[Serializer] | None = None
    # In place of `gives`: the shape of each row of a paged list, or of a plain one.
    pages: type[Serializer] | None = None
    lists: type[Serializer] | None = None
    # In place of those: the media types of a file.
    sends: tuple[str, ...] = ()
    creates: bool = False

    @property
    def status(self) -> int:
        has_body = self.gives or self.pages or self.lists or self.sends
        return 201 if self.creates else 200 if has_body else 204


def operation(
    role: Role | None = None,
    *,
    finds: Callable[..., dict[str, Any]] | None = None,
    admit: Callable[..., object] | None = None,
    limit: Callable[[int], None] | None = None,
    **parts: Any,
) -> Callable[[Handler], Handler]:
    """The method gets the user, the rows that its address names, and each field that was sent.

    `finds` looks the rows up where they are no course, assignment or submission of the user's own.
    Whoever lacks the `role`, or is turned away by `admit`, gets a 404 before the body is read.
    `limit` refuses an upload by its size.
    """
    shape = Shape(**parts)

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def respond(endpoint: Endpoint, request: Request, **keys: Any) -> HttpResponseBase:
            user = request.user
            rows = finds(user, **keys) if finds else _rows(user, role, keys)
            if admit:
                admit(user, **rows)
            given = _query(request, shape) | _body(request, shape, limit)
            return _response(endpoint, shape, handler(endpoint, user, **rows, **given))

        respond.shape = shape  # type: ignore[attr-defined]
        return respond

    return decorate


def _rows(user: User, role: Role | None, keys: Mapping[str, Any]) -> dict[str, Any]:
    rows, course = dict(keys), None
    if key := rows.pop("course_id", None):
        course = rows["course"] = access.course_for(user, key)
    if key := rows.pop("assignment_id", None):
        rows["assignment"] = access.assignment_for(user, key)
        course = rows["assignment"].course
    if key := rows.pop("submission_id", None):
        rows["submission"] = access.submission_for(user, key)
        course = rows["submission"].assignment.course
        # A teacher's own, from when they took the course.
        if role == Role.TEACHER and rows["submission"].practice:
            raise Http404
    if role:
        assert course
        access.require(role, user, course)
    return rows


def _query(request: Request, shape: Shape) -> dict[str, Any]:
    paging = ("page", "page_size") if shape.pages else ()
    sent = {name: text for name, text in request.query_params.items() if name not in paging}
    return _checked(shape.query or Strict, sent)


def _body(request: Request, shape: Shape, limit: Callable[[int], None] | None) -> dict[str, Any]:
    if shape.takes is None:
        return {}
    # Django reads no body of unknown length, and an empty one must not pass for what was sent.
    if "Transfer-Encoding" in request.headers and not request.headers.get("Content-Length"):
        raise ValidationError(_("Send the header Content-Length."), code="length")
    if limit:
        length = request.headers.get("Content-Length", "")
        limit(int(length[:20]) - OVERHEAD_BYTES if length.isdecimal() else 0)
    try:
        with full_disk_explained():
            return _checked(shape.takes, request.data)
    except ValidationError:
        # Closing a half-written file deletes it, even though its last write fails again.
        with suppress(OSError):
            request.upload_handlers[0].upload_interrupted()
        raise


def _checked(serializer: type[Serializer], sent: Any) -> dict[str, Any]:
    given = serializer(data=sent)
    given.is_valid(raise_exception=True)
    return given.validated_data


def _response(endpoint: Endpoint, shape: Shape, result: Any) -> HttpResponseBase:
    if shape.sends:
        return result
    if shape.pages:
        return endpoint.paged(result, shape.pages)
    if serializer := shape.gives or shape.lists:
        return Response(serializer(result, many=bool(shape.lists)).data, shape.status)
    return Response(status=shape.status)

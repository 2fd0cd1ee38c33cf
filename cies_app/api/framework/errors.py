"""One shape for every refusal: a `detail` sentence, or a list of sentences for each field."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import Http404
from rest_framework import exceptions, status
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from cies_app.fault_logging import lacks_room
from cies_app.services.marking.stale_check import StalePage
from cies_app.services.recordings.disk import NOTHING_SAVED, DiskFull

STATUS_OF_CODE = {
    "conflict": status.HTTP_409_CONFLICT,
    "length": status.HTTP_411_LENGTH_REQUIRED,
    "too_large": status.HTTP_413_REQUEST_ENTITY_TOO_LARGE,
    "quota": status.HTTP_413_REQUEST_ENTITY_TOO_LARGE,
    "too_many": status.HTTP_429_TOO_MANY_REQUESTS,
    "disk_full": status.HTTP_507_INSUFFICIENT_STORAGE,
}
MAX_FIELDS_NAMED = 50


def explain(error: Exception, context: Mapping[str, Any]) -> Response | None:
    """A service's refusal reads like a serializer's, and every 404 reads the same."""
    if not isinstance(error, ValidationError) and lacks_room(error):
        error = DiskFull(str(NOTHING_SAVED))
    if isinstance(error, ValidationError):
        causes = error.update_error_dict({})
        faults = {field: ValidationError(each).messages for field, each in causes.items()}
        code = "conflict" if isinstance(error, StalePage) else getattr(error, "code", "")
        refused = STATUS_OF_CODE.get(code, status.HTTP_400_BAD_REQUEST)
        return Response(_body(faults), refused, headers=getattr(error, "headers", None))
    if isinstance(error, exceptions.ValidationError):
        return Response(_body(error.detail), status.HTTP_400_BAD_REQUEST)
    return exception_handler(
        exceptions.NotFound() if isinstance(error, Http404) else error, context
    )


def _body(faults: Any) -> dict[str, Any]:
    body: dict[str, Any] = {}
    for field, sentence in _flattened(faults, ()):
        if len(body) < MAX_FIELDS_NAMED:
            body.setdefault(field or "detail", []).append(sentence)
    return body | ({"detail": " ".join(body["detail"])} if "detail" in body else {})


def _flattened(faults: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(faults, str):
        yield ".".join(path), faults
        return
    for key, part in faults.items() if isinstance(faults, Mapping) else enumerate(faults):
        of_the_whole = key in (NON_FIELD_ERRORS, api_settings.NON_FIELD_ERRORS_KEY)
        is_a_sentence = isinstance(faults, list) and isinstance(part, str)
        yield from _flattened(part, path if of_the_whole or is_a_sentence else (*path, str(key)))

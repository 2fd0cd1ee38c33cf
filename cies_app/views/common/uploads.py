"""Reading a large file from a form, after permission and size have been checked."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_protect

from cies_app.services.recordings.disk import DiskFull, full_disk_explained
from cies_app.views.common.idempotency import once
from cies_app.views.common.pages import status_of

# The form's other fields and the multipart boundaries.
FORM_OVERHEAD_BYTES = 16 * 1024


def receive_upload(
    request: HttpRequest,
    form_class: Callable[..., Form],
    refuse_if_too_large: Callable[[int], None],
    respond: Callable[[Any], HttpResponse],
) -> HttpResponse:
    """Give `respond` the form. The view is `csrf_exempt`, and the token is checked here instead,
    because the middleware would store the whole body first, whoever sent it and however large.
    """
    if request.method != "POST":
        return respond(form_class())
    # The services read files from disk, small ones too.
    request.upload_handlers = [handler := TemporaryFileUploadHandler(request)]
    try:
        refuse_if_too_large(int(request.META.get("CONTENT_LENGTH") or 0) - FORM_OVERHEAD_BYTES)
        with full_disk_explained():
            form = form_class(request.POST, request.FILES)
    except ValidationError as error:
        # Closing the half-written file deletes it, even though its last write fails again.
        with suppress(OSError):
            handler.upload_interrupted()
        form = form_class({})
        form.errors.clear()
        form.add_error(None, error)
        response = respond(form)
        response.status_code = status_of(error) if isinstance(error, DiskFull) else 413
        return response
    return csrf_protect(lambda _: once(request, lambda: respond(form)))(request)

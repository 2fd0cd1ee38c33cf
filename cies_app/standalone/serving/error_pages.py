"""Faults outside the app's own pages, such as at sign-in and in the Django admin."""

import sys

from django.http import HttpRequest, HttpResponse
from django.views import defaults

from cies_app.fault_logging import lacks_room
from cies_app.views.common.refusals import disk_full_page


def server_error(request: HttpRequest) -> HttpResponse:
    if (error := sys.exception()) and lacks_room(error):
        return disk_full_page(request)
    return defaults.server_error(request)

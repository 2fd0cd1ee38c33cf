"""JSON in and out, whatever a host's settings say."""

import json
import math
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import JSONRenderer

MAX_BYTES = 1024**2
LARGEST_INTEGER = 2**63 - 1


class JsonIn(BaseParser):
    """Refuses what a database could not hold, so that no endpoint has to."""

    media_type = "application/json"

    def parse(self, stream: IO[bytes], *_context: Any) -> Any:
        if len(body := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
            too_large = _("Send at most %(limit)s of JSON.") % {"limit": filesizeformat(MAX_BYTES)}
            raise ValidationError(too_large, code="too_large")
        try:
            _check(parsed := json.loads(body))
        except (ValueError, RecursionError) as error:
            raise ParseError(_("This is not valid JSON: %(cause)s") % {"cause": error}) from None
        return parsed


def _check(value: Any) -> None:
    match value:
        case dict():
            _check([*value, *value.values()])
        case list():
            for each in value:
                _check(each)
        case str() if "\0" in value or value.encode(errors="ignore").decode() != value:
            raise ParseError(_("This text holds a broken character."))
        case int() | float() if abs(value) > LARGEST_INTEGER or math.isnan(value):
            raise ParseError(_("A number is out of range."))


class JsonOut(JSONRenderer):
    ensure_ascii = False
    compact = True
    strict = True


class AlwaysJson(DefaultContentNegotiation):
    """The address names the type of a file, so "Accept: text/csv" is no reason to refuse."""

    def select_renderer(self, request: Any, renderers: list[Any], *_suffix: Any) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type

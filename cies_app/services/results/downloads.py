"""A spreadsheet as a download."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from cies_app.services.results.spreadsheets import MEDIA_TYPES

LONGEST_NAME = 80


def sheet_download(sheet: bytes, title: str, kind: str) -> HttpResponse:
    name = slugify(title, allow_unicode=True)[:LONGEST_NAME] or "grades"
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{kind}")}
    return HttpResponse(sheet, content_type=MEDIA_TYPES[kind], headers=headers)

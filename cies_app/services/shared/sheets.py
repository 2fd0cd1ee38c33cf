"""Reading a sheet that a person has uploaded."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cies_app.adapter import User, get_adapter
from cies_app.i18n.engine_messages import translated
from cies_app.i18n.punctuation import run_on
from cies_app.services.shared.text import folded
from grading.errors import BadInput
from grading.tables.sheets import LeftOut, Sheet, read_sheet

MAX_BYTES = 5 * 1024**2
MAX_ROWS_NAMED = 10


def refuse_if_too_large(size: int) -> None:
    if size > MAX_BYTES:
        raise ValidationError(
            _("A sheet is at most %(limit)s.") % {"limit": filesizeformat(MAX_BYTES)}
        )


@contextmanager
def on_disk(content: bytes) -> Iterator[Path]:
    """For the engine's reader, whose refusals come out in the person's language."""
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        (path := Path(folder, "sheet")).write_bytes(content)
        try:
            yield path
        except BadInput as error:
            raise ValidationError(translated(error.cause)) from error


def read(file: "File[Any]", columns: Sequence[str], most_rows: int) -> Sheet:
    refuse_if_too_large(file.size)
    with on_disk(b"".join(file.chunks())) as path:
        sheet = read_sheet(path, columns)
    if not sheet.rows:
        raise ValidationError(_("This sheet has no rows under its header."))
    if len(sheet.rows) > most_rows:
        raise ValidationError(_("A sheet has at most %(most)d rows.") % {"most": most_rows})
    if any("\0" in cell for row in sheet.rows for cell in row.cells):
        raise ValidationError(_("This is not a text table. Save it as CSV (UTF-8) or xlsx."))
    return sheet


def in_own_language(left_out: Sequence[LeftOut]) -> list[LeftOut]:
    return [LeftOut(row.number, row.text, translated(row.cause)) for row in left_out]


def left_out_notes(left_out: Sequence[LeftOut]) -> list[str]:
    """Names the first rows, and counts the others."""
    named = _("Row %(number)d (%(text)s) was left out.")
    notes = [run_on([named % vars(row), row.cause]) for row in left_out[:MAX_ROWS_NAMED]]
    if more := len(left_out) - len(notes):
        rest = ngettext(
            "%(count)d more row was left out.", "%(count)d more rows were left out.", more
        )
        notes.append(rest % {"count": more})
    return notes


def names_of(student: User) -> set[str]:
    """What a sheet may call them."""
    adapter = get_adapter()
    names = str(student.get_username()), adapter.email_of(student), adapter.name_of(student)
    return set(map(folded, names)) - {""}

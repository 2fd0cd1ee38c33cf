"""Reading a sheet that a person has uploaded."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.i18n.engine_messages import translated
from cies_app.services.shared.text import folded
from grading.errors import BadInput
from grading.tables.sheets import Sheet, read_sheet

MAX_BYTES = 5 * 1024**2


def refuse_if_too_large(size: int) -> None:
    if size > MAX_BYTES:
        raise ValidationError(
            _("A sheet is at most %(limit)s.") % {"limit": filesizeformat(MAX_BYTES)}
        )


def read(file: "File[Any]", columns: Sequence[str], most_rows: int) -> Sheet:
    """`file` is on disk."""
    refuse_if_too_large(file.size)
    try:
        sheet = read_sheet(Path(file.file.name), columns)  # type: ignore[union-attr]
    except BadInput as error:
        raise ValidationError(translated(error.cause)) from error
    if not sheet.rows:
        raise ValidationError(_("This sheet has no rows under its header."))
    if len(sheet.rows) > most_rows:
        raise ValidationError(_("A sheet has at most %(most)d rows.") % {"most": most_rows})
    if any("\0" in cell for row in sheet.rows for cell in row.cells):
        raise ValidationError(_("This is not a text table. Save it as CSV (UTF-8) or xlsx."))
    return sheet


def names_of(student: User) -> set[str]:
    """What a sheet may call them."""
    adapter = get_adapter()
    names = str(student.get_username()), adapter.email_of(student), adapter.name_of(student)
    return set(map(folded, names)) - {""}

"""How much one import may hold, and for how long."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from cies_app.conf import setting

MAX_FILES = 2000
# Folders and a Mac's hidden files are entries too.
MAX_ZIP_ENTRIES = 10_000
LONGEST_NAME = 1000
KEPT_FOR = timedelta(days=3)


def most_bytes() -> int:
    return int(setting("MAX_IMPORT_BYTES"))


def too_many_entries() -> ValidationError:
    cause = _("This ZIP has more than %(most)d entries. Split it into smaller ones.")
    return ValidationError(cause % {"most": MAX_ZIP_ENTRIES})


def refuse_if_too_large(size: int, files: int = 1) -> None:
    if size > most_bytes() or files > MAX_FILES:
        cause = _(
            "One import holds at most %(files)d files and %(size)s, unpacked. "
            "Bring in a part, finish, and then bring in the rest."
        )
        raise ValidationError(cause % {"files": MAX_FILES, "size": filesizeformat(most_bytes())})

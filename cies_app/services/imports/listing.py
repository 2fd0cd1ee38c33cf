"""Entering what a staged file holds, once its last byte is there."""

import re
import unicodedata
from pathlib import PurePosixPath

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Sum
from django.utils.translation import gettext as _

from cies_app.models import ImportEntry, StagedFile
from cies_app.services import hand_in
from cies_app.services.imports import archives, limits
from cies_app.services.imports.matching import Note
from cies_app.services.imports.pieces import open_staged

State = ImportEntry.State

JUNK = re.compile(r"(^|/)(__macosx/|(\.[^/]*|thumbs\.db|desktop\.ini|)$)", re.IGNORECASE)
ARCHIVES = re.compile(r"\.(zip|rar|7z|tar|t?gz)$", re.IGNORECASE)
COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.zip$)", re.IGNORECASE)
# Skipped unless the teacher says otherwise. All else is judged by its content.
DOCUMENTS = re.compile(
    r"\.(pdf|docx?|pptx?|xlsx?|od[tps]|key|pages|rtf|txt|md|csv|html?|xml|json|srt|vtt"
    r"|jpe?g|png|heic|webp|svg)$",
    re.IGNORECASE,
)


def tidy(name: str) -> str:
    """One kind of slash, one form of accents, and nothing that a database or a page rejects."""
    name = re.sub(r"[\x00-\x1f\ud800-\udfff\u202a-\u202e]", "", name.replace("\\", "/"))
    return unicodedata.normalize("NFC", name)[-limits.LONGEST_NAME :]


def is_junk(name: str) -> bool:
    """A folder's own entry, or what a Mac or Windows leaves in it."""
    return bool(JUNK.search(name))


def list_entries(staged: StagedFile) -> None:
    try:
        entries = _entries_in(staged)
        _refuse_past_the_limits(staged, entries)
    except ValidationError as error:
        entries = [_entry(staged, staged.name, refusal=error.messages[0])]
    with transaction.atomic():
        if StagedFile.objects.filter(pk=staged.pk, listed=False).update(listed=True):
            ImportEntry.objects.bulk_create(entries)
    staged.listed = True
    free_if_spent(staged)


def free_if_spent(staged: StagedFile) -> None:
    """Delete the bytes as soon as no entry can need them."""
    entries = ImportEntry.objects.filter(staged=staged)
    if not entries.filter(state__in=[State.NEW, State.QUEUED, *ImportEntry.OPEN]).exists():
        staged.pieces.all().delete()  # type: ignore[attr-defined]


def _entries_in(staged: StagedFile) -> list[ImportEntry]:
    with open_staged(staged) as file:
        named_as_zip = PurePosixPath(staged.name).suffix.lower() == ".zip"
        # Office documents are ZIPs too.
        if DOCUMENTS.search(staged.name) or not (named_as_zip or archives.starts_as_zip(file)):
            return [_entry(staged, staged.name)]
        members = archives.members_of(file)
    members = [member for member in members if not is_junk(tidy(member.name))]
    if not members:
        raise ValidationError(_("This ZIP has no files in it."))
    known = _members_of_earlier_copies(staged)
    return [
        _entry(staged, tidy(member.name), member)
        for member in members
        if (tidy(member.name), member.checksum) not in known
    ]


def _members_of_earlier_copies(staged: StagedFile) -> set[tuple[str, int]]:
    """An export that is downloaded again is another file, with mostly the same members."""
    earlier = ImportEntry.objects.filter(staged__batch=staged.batch).exclude(state=State.REFUSED)
    return {
        (name, checksum)
        for archive, name, checksum in earlier.values_list("staged__name", "name", "checksum")
        if COPY_NUMBER.sub("", archive) == COPY_NUMBER.sub("", staged.name)
    }


def _entry(
    staged: StagedFile, name: str, member: archives.Member | None = None, refusal: str = ""
) -> ImportEntry:
    entry = ImportEntry(staged=staged, name=name, size=staged.size)
    if member:
        entry.member, entry.checksum, refusal = member.index, member.checksum, member.refusal
        # A damaged ZIP can declare more than the column holds.
        entry.size = min(member.size, 2**62)
    if refusal := refusal or _refusal(entry):
        entry.state, entry.refusal = State.REFUSED, refusal
    elif DOCUMENTS.search(name):
        entry.state, entry.note = State.SKIPPED, Note.DOCUMENT
    return entry


def _refusal(entry: ImportEntry) -> str:
    if ARCHIVES.search(entry.name) and entry.member is not None:
        return _("An archive inside a ZIP is not opened. Unpack it, and send what it holds.")
    if ARCHIVES.search(entry.name):
        return _("Of archives, only ZIP is opened. Unpack this one, and send the folder.")
    if not entry.size:
        return _("This file is empty.")
    return hand_in.too_large() if entry.size > hand_in.recording_limits().bytes else ""


def _refuse_past_the_limits(staged: StagedFile, entries: list[ImportEntry]) -> None:
    earlier = ImportEntry.objects.filter(staged__batch=staged.batch).exclude(state=State.REFUSED)
    held = earlier.aggregate(size=Sum("size", default=0), files=Count("*"))
    size = sum(entry.size for entry in entries if entry.state != State.REFUSED)
    limits.refuse_if_too_large(held["size"] + size, held["files"] + len(entries))

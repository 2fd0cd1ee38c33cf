"""Taking a teacher's files, whole or piece by piece, and deleting them again."""

import hashlib
from typing import Any

from django.core.files import File
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction
from django.db.models import Count, Sum
from django.shortcuts import get_object_or_404
from django.utils import timezone

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Import, StagedFile, StagedPiece
from cies_app.services import access
from cies_app.services.imports import limits, listing
from cies_app.services.recordings.upload_bytes import Piece, conflict

HEAD_BYTES = 1024**2


def current_import(teacher: User, assignment: Assignment, past: bool = False) -> Import | None:
    """Each teacher has their own, which no colleague sees."""
    access.require(Role.TEACHER, teacher, assignment.course)
    delete_expired()
    return Import.objects.filter(assignment=assignment, teacher=teacher, past=past).first()


def open_import(teacher: User, assignment: Assignment, past: bool = False) -> Import:
    """The current one or a new one, with its time renewed."""
    current_import(teacher, assignment, past)
    return Import.objects.update_or_create(
        _renewed(), assignment=assignment, teacher=teacher, past=past
    )[0]


def announce(
    teacher: User, assignment: Assignment, name: str, size: int, stamp: str, past: bool = False
) -> StagedFile:
    """The row of a file that is coming, or came. `stamp` tells apart two of one name and size."""
    batch = current_import(teacher, assignment, past)
    name = listing.tidy(name)
    fingerprint = hashlib.sha256(f"{size}/{stamp}/{name}".encode()).hexdigest()
    others = StagedFile.objects.filter(batch=batch).exclude(fingerprint=fingerprint)
    held = others.aggregate(size=Sum("size", default=0), files=Count("*"))
    limits.refuse_if_too_large(held["size"] + size, held["files"] + 1)
    batch = open_import(teacher, assignment, past)
    # Junk counts as there already, so that it is neither sent nor listed.
    junk = {"received": size, "listed": True} if listing.is_junk(name) else {}
    staged = StagedFile.objects.get_or_create(
        {"name": name, "size": size, **junk}, batch=batch, fingerprint=fingerprint
    )[0]
    _list_if_whole(staged)
    return staged


def staged_for(teacher: User, key: int) -> StagedFile:
    own = StagedFile.objects.filter(batch__teacher=teacher, batch__expires_at__gt=timezone.now())
    staged = get_object_or_404(own.select_related("batch__assignment__course"), pk=key)
    access.require(Role.TEACHER, teacher, staged.batch.assignment.course)
    return staged


def add_piece(staged: StagedFile, piece: Piece) -> None:
    """One that breaks off is kept as far as it came, unless it has a checksum."""
    piece.require_within(staged.size)
    if piece.offset != staged.received:
        raise conflict()
    with TemporaryUploadedFile("piece", None, 0, None) as content:
        content.writelines(piece.blocks())
        content.size = content.tell()
        content.seek(0)
        _append(staged, content)


def add_whole(teacher: User, assignment: Assignment, file: "File[Any]", past: bool = False) -> None:
    stamp = hashlib.sha256(file.read(HEAD_BYTES)).hexdigest()
    file.seek(0)
    staged = announce(teacher, assignment, str(file.name), file.size, stamp, past)
    if not staged.received:
        _append(staged, file)


def _append(staged: StagedFile, content: "File[Any]") -> None:
    """Of two requests with the same piece, one's is dropped."""
    if size := content.size:
        piece = StagedPiece(staged=staged, offset=staged.received)
        # Outside the transaction, which would hold the database for the length of the copy.
        piece.content.save("piece", content, save=False)
        unchanged = StagedFile.objects.filter(pk=staged.pk, received=piece.offset)
        try:
            with transaction.atomic():
                Import.objects.filter(pk=staged.batch.pk).update(**_renewed())
                if unchanged.update(received=piece.offset + size):
                    piece.save()
        finally:
            if piece.pk is None:
                piece.content.delete(save=False)
    now = get_object_or_404(StagedFile, pk=staged.pk)
    staged.received, staged.listed = now.received, now.listed
    _list_if_whole(staged)


def finish(teacher: User, assignment: Assignment, past: bool = False) -> None:
    """Delete the files and the list. What was handed in stays."""
    if batch := current_import(teacher, assignment, past):
        batch.delete()


def delete_expired() -> None:
    expired = Import.objects.filter(expires_at__lte=timezone.now())
    # Asked first, since even deleting no row takes SQLite's one write lock.
    if expired.exists():
        expired.delete()


def _renewed() -> dict[str, Any]:
    return {"expires_at": timezone.now() + limits.KEPT_FOR}


def _list_if_whole(staged: StagedFile) -> None:
    if staged.received == staged.size and not staged.listed:
        listing.list_entries(staged)

"""What a ZIP holds, and reading one member. Nothing is ever unpacked under a name from the ZIP."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import chardet
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.services.imports import limits
from cies_app.services.imports.pieces import ReadTooLarge

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
ENCRYPTED_FLAG, UTF_8_FLAG = 0x1, 0x800
# Python unpacks the other methods that it knows with no bound on memory.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# macOS writes UTF-8, and Windows the DOS code page of its language.
NAME_ENCODINGS = (
    *("ascii", "utf-8", "cp437", "cp850", "cp852", "cp857", "cp866", "cp737", "cp862"),
    *("cp720", "cp874", "gb18030", "cp932", "cp949", "big5"),
)
DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class Member:
    index: int
    name: str
    size: int
    checksum: int
    refusal: str


def starts_as_zip(file: IO[bytes]) -> bool:
    return file.read(len(SIGNATURES[0])) in SIGNATURES


def members_of(file: IO[bytes]) -> list[Member]:
    try:
        with zipfile.ZipFile(file) as archive:
            infos = archive.infolist()
    except ReadTooLarge:
        raise limits.too_many_entries() from None
    except DAMAGE:
        cause = _("This ZIP is damaged or incomplete. Download it again, and send the new copy.")
        raise ValidationError(cause) from None
    if len(infos) > limits.MAX_ZIP_ENTRIES:
        raise limits.too_many_entries()
    if any(info.flag_bits & ENCRYPTED_FLAG for info in infos):
        raise ValidationError(_("This ZIP has a password. Unpack it, and send the folder."))
    names = _names(infos)
    return [
        Member(index, name, info.file_size, info.CRC, _refusal(info))
        for index, (info, name) in enumerate(zip(infos, names, strict=True))
    ]


@contextmanager
def open_member(file: IO[bytes], index: int) -> Iterator[IO[bytes]]:
    """Gives no more bytes than the ZIP declares, and checks them when the last is read."""
    try:
        with zipfile.ZipFile(file) as archive, archive.open(archive.infolist()[index]) as member:
            yield member
    except DAMAGE:
        cause = _("This file is damaged inside the ZIP. Download the ZIP again.")
        raise ValidationError(cause) from None


def _refusal(info: zipfile.ZipInfo) -> str:
    if info.compress_type in METHODS:
        return ""
    return _("It is packed in a way that cannot be read here. Unpack the ZIP, and send the folder.")


def _names(infos: list[zipfile.ZipInfo]) -> list[str]:
    """A ZIP marks the names that are in UTF-8, and does not say what the others are in."""
    unmarked = {
        info: info.orig_filename.encode("cp437")
        for info in infos
        if not info.flag_bits & UTF_8_FLAG
    }
    names = b"\n".join(unmarked.values())
    found = chardet.detect(names, include_encodings=NAME_ENCODINGS, no_match_encoding="cp437")
    encoding = found["encoding"] or "cp437"
    return [
        unmarked[info].decode(encoding, "replace") if info in unmarked else info.orig_filename
        for info in infos
    ]

"""What a ZIP holds, and reading one member. Nothing is ever unpacked under a name from the ZIP."""

import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from charset_normalizer import from_bytes
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.services.imports import limits
from cies_app.services.imports.pieces import ReadTooLarge

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
ENCRYPTED_FLAG, UTF_8_FLAG = 0x1, 0x800
# Python unpacks the other methods that it knows with no bound on memory.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# Windows writes names in its language's code page, and does not say which.
CODE_PAGES = (
    *("cp437", "cp850", "cp1252", "gb18030", "cp932", "cp949", "cp950"),
    *("cp852", "cp857", "cp866", "cp1251", "cp737", "cp862", "cp720", "cp874"),
)
NAMES_TO_TRY = 40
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


def members_of(file: IO[bytes], names_a_student: Callable[[str], bool]) -> list[Member]:
    try:
        with zipfile.ZipFile(file) as archive:
            infos = archive.infolist()
    except ReadTooLarge:
        raise limits.too_many_entries() from None
    except DAMAGE:
        cause = _("This ZIP is damaged or incomplete. Download it again, and send the new copy.")
        raise ValidationError(cause) from None
    if len(infos) > limits.MOST_ZIP_ENTRIES:
        raise limits.too_many_entries()
    if any(info.flag_bits & ENCRYPTED_FLAG for info in infos):
        raise ValidationError(_("This ZIP has a password. Unpack it, and send the folder."))
    names = _names(infos, names_a_student)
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


def _names(infos: list[zipfile.ZipInfo], names_a_student: Callable[[str], bool]) -> list[str]:
    names = [_name_or_bytes(info) for info in infos]
    unread = [name for name in names if isinstance(name, bytes)]
    code_page = _code_page(unread[:NAMES_TO_TRY], names_a_student) if unread else ""
    return [name if isinstance(name, str) else name.decode(code_page, "replace") for name in names]


def _name_or_bytes(info: zipfile.ZipInfo) -> str | bytes:
    if info.flag_bits & UTF_8_FLAG:
        return info.orig_filename
    written = info.orig_filename.encode("cp437")
    # macOS writes UTF-8 without the flag.
    with suppress(UnicodeDecodeError):
        return written.decode()
    return written


def _code_page(names: list[bytes], names_a_student: Callable[[str], bool]) -> str:
    """The one in which the names are those of the class. A few names fool statistics alone."""

    def students_named(code_page: str) -> int:
        return sum(names_a_student(name.decode(code_page, "replace")) for name in names)

    best = max(CODE_PAGES, key=students_named)
    if students_named(best):
        return best
    likely = from_bytes(b"\n".join(names), cp_isolation=list(CODE_PAGES)).best()
    return likely.encoding if likely else best

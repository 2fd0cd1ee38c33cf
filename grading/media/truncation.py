"""Whether a file was cut off. A header's duration can't tell, as it may simply be false."""

from pathlib import Path

from av import Packet
from av.container import InputContainer

from grading.media.container import FilePath, is_kind

HEAD_BYTES = 4096
MATROSKA_SEGMENT = bytes.fromhex("18538067")
RIFF_UNKNOWN_SIZE = 0x7FFFF000
ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
# No true packet of these begins with eight zero bytes.
NEVER_BLANK_CODECS = ("h264", "hevc", "aac")


def is_blank(packet: Packet) -> bool:
    """An interrupted copy may have its full size, with zeros for all that never arrived."""
    return not any(memoryview(packet)[:8])


def is_truncated(path: FilePath, container: InputContainer) -> bool:
    """True if the file's own structure promises more bytes than it has."""
    return _promised_bytes(path, container) > Path(path).stat().st_size


def _promised_bytes(path: FilePath, container: InputContainer) -> int:
    if is_kind(container, "mov"):
        indexes = [stream.index_entries for stream in container.streams]
        lasts = [index[len(index) - 1] for index in indexes if len(index)]
        return max((entry.pos + entry.size for entry in lasts), default=0)
    with Path(path).open("rb") as file:
        head = file.read(HEAD_BYTES)
    if is_kind(container, "matroska"):
        return _segment_end(head)
    if head.startswith(b"RIFF"):
        size = int.from_bytes(head[4:8], "little")
        return size if size < RIFF_UNKNOWN_SIZE else 0
    if is_kind(container, "asf"):
        return int.from_bytes(head.partition(ASF_FILE_PROPERTIES)[2][24:32], "little")
    return 0


def _segment_end(head: bytes) -> int:
    before, found, after = head.partition(MATROSKA_SEGMENT)
    if not after or not after[0]:
        return 0
    # An EBML size has one leading zero for each further byte; all ones means "still recording".
    length = 9 - after[0].bit_length()
    unknown = (1 << 7 * length) - 1
    size = int.from_bytes(after[:length]) & unknown
    return 0 if size == unknown else len(before) + len(found) + length + size

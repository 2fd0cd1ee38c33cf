"""A file to read and seek in, over anything that gives bytes from an offset."""

import io
from typing import Any


class SeekableReader(io.RawIOBase):
    def __init__(self, size: int) -> None:
        self._size, self._position = size, 0

    def read_at(self, position: int, most: int) -> bytes:
        """`position` is before the end. It may give fewer bytes than `most`."""
        raise NotImplementedError

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}
        self._position = max(0, origins[whence] + offset)
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        block = self.read_at(self._position, len(buffer))
        buffer[: len(block)] = block
        self._position += len(block)
        return len(block)

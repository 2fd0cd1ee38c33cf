"""Reading a staged file's pieces as the one file that they were."""

import io
from bisect import bisect_right
from typing import IO

from cies_app.models import StagedFile
from cies_app.storage.seekable import SeekableReader

# Enough for the directory of any ZIP within the limits, which is read in one go.
LARGEST_READ_BYTES = 16 * 1024**2


class ReadTooLarge(Exception):
    """More was asked for at once than may be held in memory."""


class _Joined(SeekableReader):
    def __init__(self, staged: StagedFile) -> None:
        super().__init__(staged.size)
        self._pieces = list(staged.pieces.order_by("offset"))  # type: ignore[attr-defined]
        self._open: IO[bytes] | None = None
        self._open_piece = None

    def read_at(self, position: int, most: int) -> bytes:
        if not self._pieces:
            raise FileNotFoundError("The staged file has been deleted.")
        index = bisect_right(self._pieces, position, key=lambda piece: piece.offset) - 1
        piece = self._pieces[index]
        if self._open is None or piece is not self._open_piece:
            self._close_piece()
            self._open, self._open_piece = piece.content.storage.open(piece.content.name), piece
        self._open.seek(position - piece.offset)
        return self._open.read(most)

    def close(self) -> None:
        self._close_piece()
        super().close()

    def _close_piece(self) -> None:
        if self._open:
            self._open.close()


class _Bounded(io.BufferedReader):
    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > LARGEST_READ_BYTES:
            raise ReadTooLarge
        return super().read(size)


def open_staged(staged: StagedFile) -> IO[bytes]:
    return _Bounded(_Joined(staged))

"""From a text to its tokens, and from tokens to their vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

PIECES_FILE = "pieces.model"
TABLE_FILE = "table.npy"


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(str(folder / PIECES_FILE))
        self._table = folder / TABLE_FILE

    def token(self, piece: str) -> int:
        return self._pieces.piece_to_id(piece)

    def tokens(self, text: str) -> list[int]:
        # JSON can carry half of a surrogate pair, which is no UTF-8.
        return self._pieces.encode(text.encode(errors="replace").decode())

    def vectors(self, tokens: Sequence[int] | np.ndarray) -> np.ndarray:
        # Mapped for this call alone, so that the table never piles up in a worker's memory.
        return np.asarray(np.load(self._table, mmap_mode="r")[tokens], np.float32)

"""The picture channel: the presenter's crops through the backbone, averaged over each second."""

from collections import deque
from concurrent.futures import Executor, Future

import numpy as np

from grading.network.embedding.backbone import WIDTH, load_backbone
from grading.network.embedding.profiles import Profile

# The decoder waits rather than run further ahead of the backbone than this.
MAX_CROPS_WAITING = 16


class PictureChannel:
    def __init__(self, seconds: range, profile: Profile, pool: Executor) -> None:
        self._backbone = load_backbone(profile.int8)
        self._pool = pool
        self._seconds = seconds
        self._means = np.zeros((len(seconds), WIDTH), np.float16)
        self._counts = np.zeros(len(seconds), int)
        self._waiting: deque[tuple[int, Future[np.ndarray]]] = deque()

    def add(self, time: float, crop: np.ndarray) -> None:
        image = crop.transpose(2, 0, 1)[None] / np.float32(255)
        row = self._seconds.index(int(time))
        self._waiting.append((row, self._pool.submit(self._backbone, image)))
        self._collect(MAX_CROPS_WAITING)

    def embeddings(self) -> np.ndarray:
        self._collect(0)
        self._means[self._counts == 0] = np.nan
        return self._means

    def _collect(self, leave: int) -> None:
        while len(self._waiting) > leave:
            row, answer = self._waiting.popleft()
            self._counts[row] += 1
            self._means[row] += (answer.result()[0] - self._means[row]) / self._counts[row]

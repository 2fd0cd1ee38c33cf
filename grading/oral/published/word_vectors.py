"""Word2Vec over the training transcripts: CBOW with hierarchical softmax."""

import re
from collections.abc import Sequence

import torch
from gensim.models import Word2Vec
from gensim.parsing.preprocessing import STOPWORDS

DIMENSIONS = 400
MAX_WORDS = 256
EPOCHS = 20


def content_words(transcript: str) -> list[str]:
    words = re.findall(r"\w+(?:'\w+)?", transcript.casefold())
    return [word for word in words if word not in STOPWORDS][:MAX_WORDS]


class WordVectors:
    def __init__(self, transcripts: Sequence[str]) -> None:
        sentences = [content_words(transcript) for transcript in transcripts]
        self.known = {}
        # The softmax's tree needs two leaves.
        if len({word for sentence in sentences for word in sentence}) > 1:
            self.known = Word2Vec(
                sentences,
                vector_size=DIMENSIONS,
                sg=0,
                hs=1,
                negative=0,
                min_count=1,
                epochs=EPOCHS,
                workers=1,
            ).wv

    def of(self, transcript: str) -> torch.Tensor:
        """A row a word, zero for an unknown one. A text with none gets one such row."""
        words = content_words(transcript)
        rows = torch.zeros(max(len(words), 1), DIMENSIONS)
        for row, word in enumerate(words):
            if word in self.known:
                rows[row] = torch.tensor(self.known[word])
        return torch.nn.functional.normalize(rows, dim=1)

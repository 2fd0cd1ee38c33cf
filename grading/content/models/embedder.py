"""Sentence embeddings, in one space for English and Mandarin."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from onnxruntime import InferenceSession

from grading.content.models.files import load_vocabulary, open_graph
from grading.runtime.pretrained import SENTENCE_MODEL

WIDTH = 384
# What the model was trained on.
MAX_TOKENS = 128
# A class is held against the same points, and a passage against several.
REMEMBERED_TEXTS = 1024


@cache
def load_embedder() -> InferenceSession:
    load_vocabulary(SENTENCE_MODEL)
    return open_graph(SENTENCE_MODEL)


def embed(texts: Sequence[str]) -> np.ndarray:
    """A row of length 1 for each text, rounded as stored ones are."""
    return np.array([_embedding(text) for text in texts], np.float32).reshape(-1, WIDTH)


@lru_cache(REMEMBERED_TEXTS)
def _embedding(text: str) -> np.ndarray:
    vocabulary = load_vocabulary(SENTENCE_MODEL)
    body = vocabulary.tokens(text)[: MAX_TOKENS - 2]
    tokens = vocabulary.vectors([vocabulary.token("<s>"), *body, vocabulary.token("</s>")])
    mean = load_embedder().run(None, {"tokens": tokens[None]})[0][0].mean(axis=0)
    return (mean / np.linalg.norm(mean)).astype(np.float16)


forget_embeddings = _embedding.cache_clear

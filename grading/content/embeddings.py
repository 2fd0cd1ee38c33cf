"""A recording's sentences with their embeddings, which are computed once and then stored."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grading.content.models.embedder import WIDTH, embed
from grading.content.sentences import Sentence, split_text, split_words
from grading.features import Features
from grading.features.provenance import PARTS

__all__ = ["embed", "spoken_vectors", "vectors_by_second", "with_sentences"]
PART = "sentences"


def slide_sentences(features: Features) -> list[list[Sentence]]:
    """Of each distinct slide, with the times of its first showing."""
    distinct = {slide.text: slide for slide in reversed(features.slides)}
    return [
        [Sentence(each.text, slide.start, slide.end) for each in split_text(slide.text)]
        for slide in sorted(distinct.values(), key=lambda slide: slide.start)
    ]


def with_sentences(features: Features) -> Features:
    """From the stored words and slides. The same object comes back if nothing was missing."""
    groups = split_words(features.words), *slide_sentences(features)
    texts = tuple(dict.fromkeys(sentence.text for group in groups for sentence in group))
    if texts == features.sentences and _are_current(features):
        return features
    return replace(
        features,
        sentences=texts,
        sentence_vectors=vectors_of(features, texts).astype(np.float16),
        made_by=features.made_by | {PART: str(PARTS[PART])},
    )


def vectors_of(features: Features, texts: Sequence[str]) -> np.ndarray:
    """Looked up by text, so a transcript that was mended never meets an old embedding."""
    stored = {}
    if features.sentence_vectors is not None and _are_current(features):
        stored = dict(zip(features.sentences, features.sentence_vectors, strict=True))
    rows = [stored[text] if text in stored else embed([text])[0] for text in texts]
    return np.array(rows, np.float32).reshape(-1, WIDTH)


def spoken_vectors(features: Features) -> tuple[list[Sentence], np.ndarray]:
    sentences = split_words(features.words)
    return sentences, vectors_of(features, [sentence.text for sentence in sentences])


def vectors_by_second(features: Features) -> np.ndarray:
    """Each second has the embedding of the sentence under way, or NaN."""
    rows = np.full((features.rows, WIDTH), np.nan, np.float32)
    for sentence, vector in zip(*spoken_vectors(features), strict=True):
        first = int(sentence.words[0].start)
        rows[first : max(first + 1, round(sentence.words[-1].end))] = vector
    return rows


def _are_current(features: Features) -> bool:
    return features.made_by.get(PART) == str(PARTS[PART])

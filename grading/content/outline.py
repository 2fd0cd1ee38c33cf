"""A talk's outline from its changes of topic, for talks whose slides give none."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from grading.assessment import Section
from grading.content.embeddings import spoken_vectors
from grading.content.sentences import Sentence, length_of
from grading.features import Features
from grading.languages import join_words

MIN_SENTENCES = 3
MIN_SECONDS = 20.0
MAX_SECTIONS = 20
# By how many sentences' worth the two halves must hang together better than the whole.
MIN_GAIN = 1.25
TITLE_WORDS = 12


def outline(features: Features) -> tuple[Section, ...]:
    """Each title is the start of its section's most typical sentence. One topic gives none."""
    sentences, vectors = spoken_vectors(features)
    starts = np.array([each.words[0].start for each in sentences] + [features.media.seconds])
    edges = topic_edges(vectors, starts)
    if len(edges) < 3:
        return ()
    return tuple(
        Section(float(starts[a]), float(starts[b]), _title(sentences[a:b], vectors[a:b]))
        for a, b in pairwise(edges)
    )


def topic_edges(vectors: np.ndarray, starts: np.ndarray) -> list[int]:
    """The first sentence of each section, and the number of sentences. The best cut comes first.

    Embeddings on one topic point one way, so the length of their sum measures its coherence.
    """
    before = np.cumsum(np.insert(vectors, 0, 0, axis=0), axis=0)

    def best_cut(first: int, stop: int) -> tuple[float, int]:
        cuts = np.arange(first + MIN_SENTENCES, stop - MIN_SENTENCES + 1)
        shorter = np.minimum(starts[cuts] - starts[first], starts[stop] - starts[cuts])
        cuts = cuts[shorter >= MIN_SECONDS]
        halves = np.linalg.norm([before[cuts] - before[first], before[stop] - before[cuts]], axis=2)
        gains = halves.sum(axis=0) - np.linalg.norm(before[stop] - before[first])
        return max(zip(gains.tolist(), cuts.tolist(), strict=True), default=(0.0, first))

    edges = [0, len(vectors)]
    while len(edges) <= MAX_SECTIONS:
        gain, cut = max(best_cut(*section) for section in pairwise(edges))
        if gain < MIN_GAIN:
            break
        edges = sorted([*edges, cut])
    return edges


def _title(sentences: Sequence[Sentence], vectors: np.ndarray) -> str:
    typical = sentences[int((vectors @ vectors.sum(axis=0)).argmax())]
    within = np.cumsum([length_of(word.word) for word in typical.words]) <= TITLE_WORDS
    opening = join_words(word.word for word in typical.words[: max(1, within.sum())])
    return opening.rstrip(".,;。，；") + ("" if within.all() else "…")  # noqa: RUF001

"""Whether a talk is on the topic that an assignment's title and instructions set."""

import numpy as np

from grading.content.embeddings import embed, slide_sentences, spoken_vectors, vectors_of
from grading.content.sentences import length_of
from grading.content.topic.brief import read_brief, terms_of
from grading.features import Features
from grading.findings import TopicMatch
from grading.speech.mishearing import is_unclear

# Of the mean cosine of the talk's sentences that are most like the brief.
BEST_SENTENCES = 3
ON_TOPIC_FROM = 0.35
OFF_TOPIC_BELOW = 0.2
# A shorter talk may not have come to its topic.
MIN_TALK_WORDS = 25


def match_topic(features: Features, title: str, instructions: str = "") -> TopicMatch:
    """Off the topic only if the brief fixes a subject, and a clear talk never comes near it."""
    brief = read_brief(title, instructions)
    sentences, spoken = spoken_vectors(features)
    if not brief.subjects or sum(length_of(each.text) for each in sentences) < MIN_TALK_WORDS:
        return TopicMatch("unsure")
    wanted = embed(brief.subjects + brief.hints)
    similarity = _likeness(spoken, wanted)
    if similarity >= ON_TOPIC_FROM:
        return TopicMatch("on_topic", similarity)
    shown = [each.text for slide in slide_sentences(features) for each in slide]
    with_slides = np.concatenate([spoken, vectors_of(features, shown)])
    said = {term for each in sentences for term in terms_of(each.text)}
    # The embeddings know little of names and rare terms.
    is_named = any(set(terms_of(subject)) & said for subject in brief.subjects)
    in_doubt = brief.is_open or is_named or is_unclear(features.words)
    is_off = _likeness(with_slides, wanted) < OFF_TOPIC_BELOW and not in_doubt
    return TopicMatch("off_topic" if is_off else "unsure", similarity)


def _likeness(talk: np.ndarray, wanted: np.ndarray) -> float:
    return round(float(np.sort((talk @ wanted.T).max(axis=1))[-BEST_SENTENCES:].mean()), 3)

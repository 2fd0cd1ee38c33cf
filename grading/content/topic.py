"""Whether a talk is on the topic that an assignment's title and instructions set."""

import re

import numpy as np

from grading.content.embeddings import embed, slide_sentences, spoken_vectors, vectors_of
from grading.content.sentences import length_of, split_text
from grading.features import Features
from grading.findings import TopicMatch
from grading.speech.mishearing import is_unclear

# Of the mean cosine of the talk's sentences that are most like the brief.
BEST_SENTENCES = 3
ON_TOPIC_FROM = 0.35
OFF_TOPIC_BELOW = 0.2
# A shorter talk may not have come to its topic.
MIN_TALK_WORDS = 25
MAX_BRIEF_CHARACTERS = 5000
# A clause this like one of `_HOUSEKEEPING` names no subject.
HOUSEKEEPING_FROM = 0.5

_HOUSEKEEPING = (
    *("Homework 3", "Assignment 2", "Week 5", "Unit 4 speaking task", "Final presentation"),
    *("Midterm oral exam", "Group project", "Video essay", "Practice run", "Lab report", "Test"),
    *("Chapter 7 summary", "Reflection", "English class", "Resubmission", "Good luck!"),
    "Record a video of three to five minutes.",
    "Upload your file before the deadline on Friday.",
    "Speak clearly and look at the camera.",
    "Show your face and your slides.",
    "Do not read from a script, and use your own words.",
    "Late work loses marks.",
    "See the handout and the rubric for details.",
    "Answer the questions in the textbook.",
    "Explain what you learned in the lecture.",
)
_CLAUSE_END = re.compile(r"[:：(（)）|]| [-–—] ")  # noqa: RUF001
_COURSE_CODE = re.compile(r"\b[A-Za-z]{1,5}[-_]?\d+\w*|\b[A-Z]{2,5} \d+")
_STUDENTS_CHOICE = re.compile(
    r"\b(?:choice|choose|chosen|pick|select|any(?:thing)?|favou?rite|yourself|free|you like"
    r"|your(?! own words| video| talk| answer| file| face| slides| recording| voice)|my)\b"
    r"|自选|任选|自拟|自由|自我|不限|喜欢|[你我]的",
    re.I,
)


def match_topic(features: Features, title: str, instructions: str = "") -> TopicMatch:
    """Off the topic only if the brief fixes a subject, and a clear talk never comes near it."""
    brief = f"{title}\n\n{instructions}"[:MAX_BRIEF_CHARACTERS]
    subjects = _subjects(brief)
    sentences, spoken = spoken_vectors(features)
    if not len(subjects) or sum(length_of(each.text) for each in sentences) < MIN_TALK_WORDS:
        return TopicMatch("unsure")
    similarity = _likeness(spoken, subjects)
    if similarity >= ON_TOPIC_FROM:
        return TopicMatch("on_topic", similarity)
    shown = vectors_of(features, [s.text for slide in slide_sentences(features) for s in slide])
    is_far = _likeness(np.concatenate([spoken, shown]), subjects) < OFF_TOPIC_BELOW
    in_doubt = _STUDENTS_CHOICE.search(brief) or is_unclear(features.words)
    return TopicMatch("off_topic" if is_far and not in_doubt else "unsure", similarity)


def _subjects(brief: str) -> np.ndarray:
    """The embeddings of the clauses that name something to talk about."""
    parts = (part for each in split_text(brief) for part in _CLAUSE_END.split(each.text))
    clauses = embed([p.strip() for p in parts if re.search(r"[^\W\d]{2}", _COURSE_CODE.sub("", p))])
    return clauses[(clauses @ embed(_HOUSEKEEPING).T).max(axis=1) < HOUSEKEEPING_FROM]


def _likeness(talk: np.ndarray, subjects: np.ndarray) -> float:
    return round(float(np.sort((talk @ subjects.T).max(axis=1))[-BEST_SENTENCES:].mean()), 3)

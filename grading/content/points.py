"""Whether a text or a talk makes each of a teacher's points."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from grading import spans
from grading.content.decision import decide
from grading.content.embeddings import embed, slide_sentences, spoken_vectors, vectors_of
from grading.content.judge import Judge
from grading.content.llm.judge import judge_from_environment
from grading.content.retrieval import Index
from grading.content.sentences import Sentence, split_text
from grading.features import Features, HeardWord
from grading.findings import MAX_POINT_CHARACTERS, MAX_POINTS, Finding, Passage
from grading.languages import join_words
from grading.speech.mishearing import GUESSED_BELOW
from grading.speech.transcription.languages import checked_languages

# About three hours of speech.
MAX_TEXT_CHARACTERS = 200_000
# Of a passage's words. Fluent speakers' transcripts have up to an eighth of theirs guessed.
MAX_GUESSED_SHARE = 1 / 3
# Speech that went unheard for this long in one stretch could have held a point.
MIN_UNHEARD_SECONDS = 4.0


def check_points(
    text: str, points: Iterable[str], *, language: str = "en", judge: Judge | None = None
) -> tuple[Finding, ...]:
    """One finding a point, in their order. The text and the points may differ in language."""
    checked_languages(language)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise ValueError(f"a text has at most {MAX_TEXT_CHARACTERS:,} characters")
    if not (points := checked_points(points)):
        return ()
    sentences = split_text(text)
    index = Index([sentences], embed([sentence.text for sentence in sentences]))
    found = [list(map(_passage, index.search(*query))) for query in _queries(points)]
    return _judged(points, found, judge)


def find_points(
    features: Features, points: Iterable[str], *, judge: Judge | None = None
) -> tuple[Finding, ...]:
    """As `check_points`, in a recording's speech and on its slides."""
    if not (points := checked_points(points)):
        return ()
    sentences, vectors = spoken_vectors(features)
    slides = slide_sentences(features)
    speech = Index([sentences], vectors)
    shown = Index(slides, vectors_of(features, [each.text for slide in slides for each in slide]))
    lost = features.lost_in("sound")
    found = [
        [_passage(run, lost=lost) for run in speech.search(*query)]
        + [_passage(run, on_slide=True) for run in shown.search(*query)[:1]]
        for query in _queries(points)
    ]
    return _judged(points, found, judge, _unheard(features, sentences))


def judge_passage(point: str, passage: Passage, *, judge: Judge | None = None) -> Passage:
    """For a passage that the teacher picked, so that its tick teaches as much as any."""
    judge = judge or judge_from_environment()
    (point,) = checked_points([point])
    return judge.read([(point, passage)])[0]


def checked_points(points: Iterable[str]) -> tuple[str, ...]:
    if isinstance(points, str):
        raise TypeError("give the points as a list of sentences, even if there is only one")
    points = tuple(islice(points, MAX_POINTS + 1))
    if len(points) > MAX_POINTS:
        raise ValueError(f"at most {MAX_POINTS} points can be checked at once")
    for number, point in enumerate(points, 1):
        if not isinstance(point, str) or not point.strip():
            raise ValueError(f"point {number} is not a sentence")
        if len(point) > MAX_POINT_CHARACTERS:
            raise ValueError(f"point {number} has over {MAX_POINT_CHARACTERS:,} characters")
    return points


def _queries(points: Sequence[str]) -> Iterable[tuple[str, np.ndarray]]:
    return zip(points, embed(points), strict=True)


def _judged(
    points: Sequence[str],
    found: Sequence[Sequence[Passage]],
    judge: Judge | None,
    unheard: Sequence[Passage] = (),
) -> tuple[Finding, ...]:
    pairs = [(point, each) for point, own in zip(points, found, strict=True) for each in own]
    read = iter((judge or judge_from_environment()).read(pairs) if pairs else ())
    return tuple(
        decide(point, [*islice(read, len(own)), *unheard])
        for point, own in zip(points, found, strict=True)
    )


def _passage(
    run: Sequence[Sentence], *, on_slide: bool = False, lost: np.ndarray | None = None
) -> Passage:
    unclear = lost is not None and _is_unclear([w for each in run for w in each.words], lost)
    quote = join_words(sentence.text for sentence in run)
    return Passage(quote, run[0].start, run[-1].end, on_slide, unclear)


def _is_unclear(words: Sequence[HeardWord], lost: np.ndarray) -> bool:
    guessed = sum(word.confidence < GUESSED_BELOW for word in words)
    lost_before, lost_after = spans.time_before(lost, np.array([words[0].start, words[-1].end]))
    return guessed > MAX_GUESSED_SHARE * len(words) or bool(lost_after > lost_before)


def _unheard(features: Features, sentences: Sequence[Sentence]) -> list[Passage]:
    """The longest stretch in which a point could have been made without the transcript showing it.

    Such a stretch is like no point, so a search would never find it.
    """
    if not sentences:
        return [Passage("", 0.0, features.media.seconds, unclear=True)]
    garbled = [each.words for each in sentences if _is_unclear(each.words, spans.none())]
    stretches = [*features.lost_in("sound"), *((run[0].start, run[-1].end) for run in garbled)]
    lasting = spans.lasting(spans.merged(stretches, gap=1.0), MIN_UNHEARD_SECONDS)
    if not len(lasting):
        return []
    start, end = lasting[spans.lengths(lasting).argmax()].tolist()
    heard = join_words(word.word for word in features.words if start <= word.start < end)
    return [Passage(heard[:MAX_POINT_CHARACTERS], start, end, unclear=True)]

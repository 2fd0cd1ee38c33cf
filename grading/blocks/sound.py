"""The sound's half of an analysis: each block by itself, then all of them together."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from scipy.ndimage import uniform_filter1d

from grading import spans
from grading.blocks.plans import Block, Plan
from grading.features import HeardWord, rows_of
from grading.features.phrases import PhraseScore, split_phrases
from grading.features.reliability import blanked
from grading.languages import language_codes
from grading.media.condition import Condition
from grading.network.embedding.profiles import named_profile
from grading.network.embedding.sound_channel import batches_of, embed_sound
from grading.oral.evidence import describe_encoded, encode_phrase
from grading.oral.scorer import Scorer
from grading.oral.summary import oral_signals
from grading.runtime.parallel import offered
from grading.runtime.progress import Progress
from grading.speech.acoustics.level import STEPS_PER_SECOND, loudness_db
from grading.speech.acoustics.pitch import raw_pitch, without_slips
from grading.speech.acoustics.signals import CONTEXT_SECONDS, speech_signals
from grading.speech.language_shares import language_shares
from grading.speech.prepass import Survey, levelled_sound, take_survey
from grading.speech.quality.noise import garbled
from grading.speech.transcription.transcript import Transcript, transcribe

# Enough for the margin of a phrase and the frames of the pitch.
OVERHANG_SECONDS = 1.0
# The share of a block's work that is done with the transcript.
TRANSCRIBED = 0.7
MAX_LOST_IN_CONTEXT = 0.25
WORD_REACH_SECONDS, MIN_WORDLESS_SECONDS = 1.0, 3.0


@dataclass(frozen=True)
class SoundPart:
    """A passage or a phrase belongs wholly to the block in which it begins, so none is cut."""

    survey: Survey
    transcript: Transcript
    loudness: np.ndarray
    pitch: np.ndarray
    phrases: list[tuple[np.ndarray, np.ndarray]]  # the English ones: stretches and states
    embeddings: np.ndarray | None


@dataclass(frozen=True)
class Heard:
    words: tuple[HeardWord, ...] = ()
    speech: np.ndarray = field(default_factory=partial(np.zeros, (0, 2)))
    pitch: np.ndarray = field(default_factory=partial(np.zeros, 0, np.float32))
    signals: dict[str, np.ndarray] = field(default_factory=dict)
    embeddings: dict[str, np.ndarray] = field(default_factory=dict)
    condition: Condition = field(default_factory=Condition)
    language: str | None = None
    phrases: tuple[PhraseScore, ...] = ()


def listen_to_block(
    path: Path, plan: Plan, block: Block, progress: Progress, spare: Executor
) -> SoundPart:
    """The transcript is one long chain, so all that can wait is left to `spare` or to the end."""
    survey, sound = plan.survey, None
    if survey is None:
        survey, sound = take_survey(path, plan.recording, progress)
    # The last block has the few steps past the last row too.
    end = block.end + (block.end == rows_of(plan.recording.seconds))
    passages = [p for p in survey.passages if block.start <= p.stretches[0, 0] < end]
    phrases = [p for p in split_phrases(survey.speech) if block.start <= p[0, 0] < end]
    with progress.timed("sound"):
        if sound is None:
            ends = [end, *(p.stretches[-1, 1] for p in passages), *(p[-1, 1] for p in phrases)]
            sound = levelled_sound(path, plan.recording, survey, max(ends) + OVERHANG_SECONDS)
        steps = slice(block.start * STEPS_PER_SECOND, end * STEPS_PER_SECOND)
        clear = spans.without(survey.speech, survey.condition.faults.get("noisy", spans.none()))
        pitch = raw_pitch(sound, clear, steps)
    # Which phrases are English is known only later. Where it is allowed, most will be.
    early = phrases if "en" in language_codes(plan.language) else []
    batches = batches_of(range(block.start, block.end)) if plan.embed and survey.passages else []
    encode = progress.timed("oral")(partial(encode_phrase, sound))
    embed = progress.timed("spectrograms")(partial(embed_sound, sound))
    chores: list[Callable[[], np.ndarray]] = [
        *(partial(encode, phrase) for phrase in early),
        *(partial(embed, rows, named_profile(plan.profile)) for rows in batches),
    ]
    with offered(chores, spare) as finish:
        with progress.timed("transcript"):
            on_progress = progress.between(0, TRANSCRIBED)
            transcript = transcribe(sound, survey.speech, plan.language, passages, on_progress)
        done = finish(progress.between(TRANSCRIBED, 1))
    ready = {phrase.tobytes(): states for phrase, states in zip(early, done, strict=False)}
    english = [
        (piece, ready[piece.tobytes()] if piece.tobytes() in ready else encode(piece))
        for phrase in phrases
        for piece in _english_pieces(phrase, transcript.not_english)
    ]
    embedded = done[len(early) :]
    embeddings = np.concatenate(embedded).astype(np.float16) if embedded else None
    loudness = loudness_db(sound)[steps]
    return SoundPart(survey, transcript, loudness, pitch[steps], english, embeddings)


def gather_sound(parts: Sequence[SoundPart], rows: int, scorer: Scorer) -> Heard:
    if not parts:
        return Heard()
    survey = parts[0].survey
    speech, condition = survey.speech, survey.condition
    words = tuple(word for part in parts for word in part.transcript.words)
    if not words:
        return Heard(condition=condition)
    noisy = spans.union(
        condition.faults.get("noisy", spans.none()), garbled(condition.suspect, words)
    )
    lost = spans.union(condition.lost, _wordless(speech, words))
    condition = Condition(condition.faults | {"noisy": noisy}, lost)
    pitch = np.concatenate([part.pitch for part in parts])
    pitch[spans.flags(noisy, len(pitch), STEPS_PER_SECOND)] = np.nan
    pitch = without_slips(pitch)
    loudness = np.concatenate([part.loudness for part in parts])
    signals = speech_signals(rows, speech, words, pitch, loudness)
    if phrases := _score_english(parts, pitch, loudness, scorer):
        signals |= oral_signals(phrases, rows)
    embedded = [part.embeddings for part in parts if part.embeddings is not None]
    embeddings = {"sound": np.concatenate(embedded)} if embedded else {}
    lost_around = uniform_filter1d(spans.cover(condition.lost, rows), CONTEXT_SECONDS)
    blanked(signals, spans.runs(lost_around > MAX_LOST_IN_CONTEXT))
    # A series of dropouts is one fault, and the sound between its holes is whole.
    lasting = (times for code, times in condition.faults.items() if code != "dropouts")
    blanked(embeddings, spans.union(condition.lost, *lasting))
    language, *_ = language_shares(words)
    return Heard(words, speech, pitch, signals, embeddings, condition, language, phrases)


def _english_pieces(phrase: np.ndarray, not_english: np.ndarray) -> list[np.ndarray]:
    """The phrase's stretches, cut apart wherever another language comes between them."""
    kept = spans.without(phrase, not_english)
    sides = np.searchsorted(not_english[:, 0], kept.mean(axis=1))
    return [kept[sides == side] for side in np.unique(sides)]


def _score_english(
    parts: Sequence[SoundPart], pitch: np.ndarray, loudness: np.ndarray, scorer: Scorer
) -> tuple[PhraseScore, ...]:
    not_english = spans.union(*(part.transcript.not_english for part in parts))
    # A block's last phrase can run on into another language, which only the next block heard.
    encoded = [
        (stretches, states)
        for part in parts
        for stretches, states in part.phrases
        if np.array_equal(spans.without(stretches, not_english), stretches)
    ]
    english = spans.without(parts[0].survey.speech, not_english)
    draft = [word for part in parts for word in part.transcript.draft]
    return scorer.score_phrases(describe_encoded(encoded, english, draft, pitch, loudness))


def _wordless(speech: np.ndarray, words: tuple[HeardWord, ...]) -> np.ndarray:
    """Speech that the transcript has no words for, which must not read as a slow pace."""
    worded = spans.merged((w.start - WORD_REACH_SECONDS, w.end + WORD_REACH_SECONDS) for w in words)
    talk = spans.merged(speech, WORD_REACH_SECONDS)
    return spans.lasting(spans.without(talk, worded), MIN_WORDLESS_SECONDS)

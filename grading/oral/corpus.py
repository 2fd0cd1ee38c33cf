"""Listens to rated recordings as an analysis does, but transcribes several of them at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grading.errors import RefusedRecording
from grading.features import HeardWord
from grading.media.probe import probe
from grading.media.quality.sound import mend_sound
from grading.media.sound import SAMPLE_RATE, read_sound
from grading.oral.evidence import describe_phrases
from grading.oral.examples import Example
from grading.oral.ratings import Rating
from grading.speech.pitch import track_pitch
from grading.speech.transcript import transcribe

# Whisper spends 30 seconds' work on a sentence of three, so one speaker's share its windows.
BATCH_SECONDS = 300
APART_SECONDS = 1
NO_SPEECH = "No speech was heard in it."


@dataclass(frozen=True, eq=False)
class Recording:
    rating: Rating
    sound: np.ndarray
    speech: np.ndarray


def hear_examples(
    ratings: Sequence[Rating], with_cepstra: bool, on_left_out: Callable[[Rating, str], None]
) -> Iterator[Example]:
    for batch in _batches(ratings, on_left_out):
        for recording, words in zip(batch, _transcripts(batch), strict=True):
            example = example_of(recording, words, with_cepstra)
            if example:
                yield example
            else:
                on_left_out(recording.rating, NO_SPEECH)


def example_of(
    recording: Recording, words: Sequence[HeardWord], with_cepstra: bool
) -> Example | None:
    sound, speech = recording.sound, recording.speech
    phrases = describe_phrases(sound, speech, words, track_pitch(sound, speech))
    if not phrases:
        return None
    example = Example(recording.rating, speech, phrases, " ".join(word.word for word in words))
    if not with_cepstra:
        return example
    # Loads torch, which only the comparison needs.
    from grading.oral.published.cepstra import cepstra

    spoken = sound[round(speech[0, 0] * SAMPLE_RATE) : round(speech[-1, 1] * SAMPLE_RATE)]
    return replace(example, cepstra=cepstra(spoken, SAMPLE_RATE))


def _batches(
    ratings: Sequence[Rating], on_left_out: Callable[[Rating, str], None]
) -> Iterator[list[Recording]]:
    batch: list[Recording] = []
    for rating in sorted(ratings, key=lambda rating: rating.speaker):
        is_full = sum(len(each.sound) for each in batch) > BATCH_SECONDS * SAMPLE_RATE
        if batch and (is_full or batch[0].rating.speaker != rating.speaker):
            yield batch
            batch = []
        try:
            probed = probe(rating.file)
            sound = read_sound(rating.file, probed)
        except RefusedRecording as refusal:
            on_left_out(rating, refusal.cause)
            continue
        speech, _ = mend_sound(sound, probed.sound_bits_per_second)
        if len(speech):
            batch.append(Recording(rating, sound, speech))
        else:
            on_left_out(rating, NO_SPEECH)
    if batch:
        yield batch


def _transcripts(batch: Sequence[Recording]) -> list[list[HeardWord]]:
    sounds = [np.pad(each.sound, (0, APART_SECONDS * SAMPLE_RATE)) for each in batch]
    starts = np.cumsum([0, *map(len, sounds[:-1])]) / SAMPLE_RATE
    speech = np.concatenate([each.speech + at for each, at in zip(batch, starts, strict=True)])
    transcripts: list[list[HeardWord]] = [[] for _ in batch]
    for word in transcribe(np.concatenate(sounds), speech, "en", lambda share: None):
        index = int(np.searchsorted(starts, word.start + APART_SECONDS / 2)) - 1
        at = float(starts[index])
        transcripts[index].append(replace(word, start=word.start - at, end=word.end - at))
    if len(batch) == 1:
        return transcripts
    # Whisper now and then passes over one sentence in a window.
    pairs = zip(batch, transcripts, strict=True)
    return [words or _transcripts([recording])[0] for recording, words in pairs]

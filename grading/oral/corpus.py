"""Listens to rated recordings as an analysis does, but transcribes several of them at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from grading.errors import RefusedRecording
from grading.media.probe import probe
from grading.media.quality.sound import mend_sound
from grading.media.sound import SAMPLE_RATE, read_sound
from grading.oral.evidence import describe_phrases
from grading.oral.examples import Example
from grading.oral.ratings import Rating
from grading.oral.recordings import Recording, end_to_end, joined_phrases, moved, starts_of
from grading.speech.pitch import track_pitch
from grading.speech.transcript import Listener

# Whisper spends 30 seconds' work on a sentence of three, so one speaker's share its windows.
BATCH_SECONDS = 300
APART_SECONDS = 1
NO_SPEECH = "No speech was heard in it."


def hear_examples(
    ratings: Sequence[Rating], with_cepstra: bool, on_left_out: Callable[[Rating, str], None]
) -> Iterator[Example]:
    for batch in _batches(ratings, on_left_out):
        yield from examples_of(_transcribed(batch), with_cepstra, on_left_out)


def examples_of(
    recordings: Sequence[Recording], with_cepstra: bool, on_left_out: Callable[[Rating, str], None]
) -> Iterator[Example]:
    """An example for each of one speaker's recordings, and more from joining them."""
    for recording in recordings:
        example = _example(recording)
        if not example.phrases:
            on_left_out(recording.rating, NO_SPEECH)
        elif with_cepstra:
            # Loads torch, which only the comparison needs.
            from grading.oral.published.cepstra import cepstra

            yield replace(example, cepstra=cepstra(recording.trimmed(0).sound, SAMPLE_RATE))
        else:
            yield example
    for recording in joined_phrases([each for each in recordings if each.words]):
        if (example := _example(recording)).phrases:
            yield replace(example, joined=True)


def _example(recording: Recording) -> Example:
    sound, speech, words = recording.sound, recording.speech, recording.words
    phrases = describe_phrases(sound, speech, words, track_pitch(sound, speech))
    return Example(recording.rating, speech, phrases, " ".join(word.word for word in words))


def _batches(
    ratings: Sequence[Rating], on_left_out: Callable[[Rating, str], None]
) -> Iterator[list[Recording]]:
    batch: list[Recording] = []
    for rating in sorted(ratings, key=lambda rating: rating.speaker):
        is_full = sum(each.seconds for each in batch) > BATCH_SECONDS
        if batch and (is_full or batch[0].rating.speaker != rating.speaker):
            yield batch
            batch = []
        try:
            probed = probe(rating.file)
            sound = read_sound(rating.file, probed)
        except RefusedRecording as refusal:
            on_left_out(rating, refusal.cause)
            continue
        speech, *_ = mend_sound(sound, probed.sound_bits_per_second)
        if len(speech):
            batch.append(Recording(rating, sound, speech))
        else:
            on_left_out(rating, NO_SPEECH)
    if batch:
        yield batch


def _transcribed(batch: Sequence[Recording]) -> list[Recording]:
    apart = [replace(r, sound=np.pad(r.sound, (0, APART_SECONDS * SAMPLE_RATE))) for r in batch]
    whole = end_to_end(apart)
    words = Listener(whole.sound, whole.speech, "en").hear_all()
    transcribed = []
    for recording, start in zip(batch, starts_of(apart).tolist(), strict=True):
        reach = (recording.seconds + APART_SECONDS) / 2
        own = [word for word in words if abs(word.start - start - recording.seconds / 2) < reach]
        if own or len(batch) == 1:
            transcribed.append(replace(recording, words=moved(own, -start)))
        else:
            # Whisper now and then passes over one sentence in a window.
            transcribed += _transcribed([recording])
    return transcribed

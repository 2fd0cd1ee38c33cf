"""Listens to rated recordings as an analysis does."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from grading.errors import RefusedRecording
from grading.features.phrases import LONGEST_PHRASE_SECONDS
from grading.media.probe import probe
from grading.media.sound import SAMPLE_RATE, read_sound
from grading.oral.evidence import describe_phrases
from grading.oral.learning.examples import Example
from grading.oral.learning.ratings import Rating
from grading.oral.learning.recordings import Recording, end_to_end, joined_phrases, moved, starts_of
from grading.runtime.cores import CALLS_AT_ONCE
from grading.runtime.model_cache import damage_explained
from grading.speech.acoustics.pitch import track_pitch
from grading.speech.prepass import compact
from grading.speech.quality.sound import mend_sound
from grading.speech.transcription.transcript import load_recognisers, transcribe

# Of one speaker's recordings, held in memory at once.
BATCH_SECONDS = 300
APART_SECONDS = 1
NO_SPEECH = "No speech was heard in it."


def hear_examples(
    ratings: Sequence[Rating], with_cepstra: bool, on_left_out: Callable[[Rating, str], None]
) -> Iterator[Example]:
    """An example for each recording, and more from joining each speaker's short ones."""
    # Before the threads start, each of which would load its own.
    with damage_explained():
        load_recognisers()
    for batch in _batches(ratings, on_left_out):
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            recordings = list(pool.map(_heard_alone, batch))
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
        yield from _joined_examples(recordings)


def _joined_examples(recordings: Sequence[Recording]) -> Iterator[Example]:
    """They stand for the phrases of a talk, so their words are heard with others round them."""
    short = [r for r in recordings if r.words and r.trimmed(0).seconds < LONGEST_PHRASE_SECONDS]
    if len(short) > 1:
        for recording in joined_phrases(_heard_together(short)):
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


def _heard_alone(recording: Recording) -> Recording:
    """Whisper is less sure of a sentence with nothing round it, and the scorer must know that."""
    # The very samples that an analysis hears, since a close choice of words hangs on the last bit.
    return replace(recording, words=transcribe(compact(recording.sound), recording.speech).draft)


def _heard_together(recordings: Sequence[Recording]) -> list[Recording]:
    room = (0, APART_SECONDS * SAMPLE_RATE)
    apart = [replace(each, sound=np.pad(each.sound, room)) for each in recordings]
    words = _heard_alone(end_to_end(apart)).words
    heard = []
    for recording, start in zip(recordings, starts_of(apart).tolist(), strict=True):
        reach = (recording.seconds + APART_SECONDS) / 2
        own = [word for word in words if abs(word.start - start - recording.seconds / 2) < reach]
        # Whisper now and then passes over one sentence in a window.
        heard.append(replace(recording, words=moved(own, -start)) if own else recording)
    return heard

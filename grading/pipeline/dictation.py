"""A recording's words as plain text, with nothing measured or judged."""

from collections.abc import Callable

from grading.languages import join_words
from grading.media.container import FilePath
from grading.media.probe import probe
from grading.media.sound import read_sound
from grading.runtime.model_cache import damage_explained
from grading.speech.disfluencies import find_fillers
from grading.speech.quality.sound import mend_sound
from grading.speech.transcription.languages import checked_languages
from grading.speech.transcription.transcript import load_recognisers, transcribe


def words_in(
    path: FilePath, languages: str, on_progress: Callable[[float], None] = lambda share: None
) -> str:
    """Without fillers, which a reader has no use for. Empty if nobody speaks."""
    recording = probe(path)
    sound = read_sound(path, recording)
    with damage_explained():
        load_recognisers()
    speech, _, _ = mend_sound(sound, recording.sound_bits_per_second)
    words = transcribe(sound, speech, checked_languages(languages), on_progress=on_progress).words
    fillers = find_fillers(words, "en")
    return join_words(each.word for each, filler in zip(words, fillers, strict=True) if not filler)

"""Which language is really spoken. The assignment's stands unless the evidence is strong."""

from collections import Counter
from collections.abc import Callable, Sequence

from grading.speech.transcription.decoding import Window, language_odds, read
from grading.speech.transcription.languages import LANGUAGES

WINDOWS_SAMPLED = 3
# Whisper often takes a learner's accent for their first language, so its guess is only a start.
MAX_EXPECTED_PROBABILITY = 0.12
# In mean log probability of a token.
MIN_FIT = -1.2
MIN_FIT_GAINED = 0.3
MIN_SPEECH_SECONDS = 7.0


def spoken_language(
    expected: str, seconds: Sequence[float], window: Callable[[int], Window]
) -> str:
    """`seconds` has each window's length. One in the expected language settles the matter."""
    heard: Counter[str] = Counter()
    for index in _sample(seconds):
        language = _language_of(window(index), expected)
        if language == expected:
            return expected
        heard[language] += 1
    return heard.most_common(1)[0][0] if heard else expected


def _sample(seconds: Sequence[float]) -> list[int]:
    """The fullest window of each part of the recording."""
    count, parts = len(seconds), min(len(seconds), WINDOWS_SAMPLED)
    ranges = (range(count * part // parts, count * (part + 1) // parts) for part in range(parts))
    fullest = [max(indices, key=seconds.__getitem__) for indices in ranges]
    return [index for index in fullest if seconds[index] >= MIN_SPEECH_SECONDS]


def _language_of(window: Window, expected: str) -> str:
    odds = language_odds(window)
    other = max(LANGUAGES, key=odds.__getitem__)
    if other == expected or odds[expected] > MAX_EXPECTED_PROBABILITY:
        return expected
    ours, theirs = _fit(window, expected), _fit(window, other)
    return other if theirs > max(MIN_FIT, ours + MIN_FIT_GAINED) else expected


def _fit(window: Window, language: str) -> float:
    """Whisper is surest of all when it loops, so such a reading counts as a poor one."""
    (reading,) = read([window], language)
    return MIN_FIT if reading.loops or reading.is_noise else reading.fit

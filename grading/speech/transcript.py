"""The words and their times: greedy decoding of the speech alone, checked for Whisper's slips."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from math import ceil

import numpy as np
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio

from grading.cores import CALLS_AT_ONCE
from grading.features import HeardWord
from grading.speech.passages import Passage, pack
from grading.speech.whisper import load_whisper

WINDOW_FRAMES = 3000
FRAMES_PER_SECOND = 100
WINDOWS_PER_BATCH = 2
MOST_TOKENS_PER_SECOND = 12
# Text that compresses better than this is Whisper repeating itself.
LOOP_COMPRESSION = 2.4
# No word lasts this long: the alignment has stretched it over speech that was skipped.
SKIPPED_SECONDS = 3.0
RETRIES = 2


def transcribe(
    sound: np.ndarray, speech: np.ndarray, language: str, on_progress: Callable[[float], None]
) -> list[HeardWord]:
    passages = pack(sound, speech)
    size = max(1, min(WINDOWS_PER_BATCH, len(passages) // CALLS_AT_ONCE))
    batches = [passages[first : first + size] for first in range(0, len(passages), size)]
    listener = _Listener(sound, language)
    words: list[HeardWord] = []
    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        for done, heard in enumerate(pool.map(listener.hear, batches), 1):
            words += heard
            on_progress(done / len(batches))
    return sorted(words, key=lambda word: word.start)


class _Listener:
    def __init__(self, sound: np.ndarray, language: str) -> None:
        self.sound = sound
        self.whisper = load_whisper()
        self.tokenizer = Tokenizer(self.whisper.hf_tokenizer, True, "transcribe", language)

    def hear(self, passages: Sequence[Passage], retries: int = RETRIES) -> list[HeardWord]:
        words: list[HeardWord] = []
        for passage, aligned in zip(passages, self._decode(passages), strict=True):
            if _loops(aligned):
                half = passage.seconds / 2
                again = [passage.part(0, half), passage.part(half, passage.seconds)]
            else:
                skipped = [(a, b) for a, b in _strides(aligned, passage) if b - a > SKIPPED_SECONDS]
                # A passage with nothing heard would only give the same again.
                again = [passage.part(*span) for span in skipped] if aligned and retries else []
                words += [
                    HeardWord(word.word, *passage.place(word.start, word.end), word.confidence)
                    for word in aligned
                    if not (again and any(a <= word.start < b for a, b in skipped))
                ]
            if again and retries:
                words += [word for part in again for word in self.hear([part], retries - 1)]
        return words

    def _decode(self, passages: Sequence[Passage]) -> list[list[HeardWord]]:
        """Each passage's words, on the passage's own clock."""
        encoded = self.whisper.encode(np.stack([self._spectrogram(p) for p in passages]))
        prompt = [*self.tokenizer.sot_sequence, self.tokenizer.no_timestamps]
        most_tokens = 20 + ceil(MOST_TOKENS_PER_SECOND * max(p.seconds for p in passages))
        results = self.whisper.model.generate(
            encoded,
            [prompt] * len(passages),
            beam_size=1,
            # The library stops at half of this, to leave room for a prompt.
            max_length=min(self.whisper.max_length, 2 * most_tokens),
        )
        eot = self.tokenizer.eot
        tokens = [[token for token in r.sequences_ids[0] if token < eot] for r in results]
        frames = [max(2, round(p.seconds * FRAMES_PER_SECOND)) for p in passages]
        alignments = self.whisper.find_alignment(self.tokenizer, tokens, encoded, frames)
        return [_with_punctuation(alignment) for alignment in alignments]

    def _spectrogram(self, passage: Passage) -> np.ndarray:
        sound = passage.cut_from(self.sound)
        padded = np.pad(sound, (0, self.whisper.feature_extractor.n_samples - len(sound)))
        return self.whisper.feature_extractor(padded)[:, :WINDOW_FRAMES]


def _with_punctuation(alignment: list[dict]) -> list[HeardWord]:
    """Whisper aligns a comma or the "'s" of a word on its own; here they join their word."""
    words: list[HeardWord] = []
    opening = ""
    for piece in alignment:
        text, spoken = piece["word"], any(letter.isalnum() for letter in piece["word"])
        attached = words and not opening and text[:1] != " " and (text.isascii() or not spoken)
        if attached:
            last = words[-1]
            end = float(piece["end"]) if spoken else last.end
            words[-1] = HeardWord(last.word + text, last.start, end, last.confidence)
        elif spoken:
            times = float(piece["start"]), float(piece["end"])
            words.append(HeardWord(opening + text.strip(), *times, float(piece["probability"])))
            opening = ""
        elif text.strip() in "\"'“‘«¿¡$€£":  # noqa: RUF001
            opening += text.strip()
    return words


def _loops(words: list[HeardWord]) -> bool:
    text = " ".join(word.word for word in words)
    return bool(text) and get_compression_ratio(text) > LOOP_COMPRESSION


def _strides(words: list[HeardWord], passage: Passage) -> list[tuple[float, float]]:
    """From each word's start to the next one's, and from and to the passage's ends."""
    starts = [0.0, *(word.start for word in words), passage.seconds]
    return list(pairwise(starts))

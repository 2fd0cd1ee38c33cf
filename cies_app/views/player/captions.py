"""A transcript as WebVTT."""

from collections.abc import Iterator, Sequence
from html import escape

from cies_app.views.player.transcript import lines_of
from grading.assessment import Word

# Two lines of a caption.
MAX_CUE_CHARACTERS = 74
LONGEST_CUE_SECONDS = 7
SHORTEST_CUE_SECONDS = 0.3


def web_vtt(words: Sequence[Word]) -> str:
    cues = [
        f"{_stamp(cue[0].start)} --> "
        f"{_stamp(max(cue[-1].end, cue[0].start + SHORTEST_CUE_SECONDS))}\n"
        # Escaped and on one line, no word can open a tag, end the cue or start another.
        f"{escape(_text(cue), quote=False)}\n"
        for cue in _cues(words)
        if _text(cue)
    ]
    return "\n".join(["WEBVTT\n", *cues])


def _cues(words: Sequence[Word]) -> Iterator[list[Word]]:
    for line in lines_of(words):
        cue: list[Word] = []
        for word in line:
            if cue and (
                len(_text([*cue, word])) > MAX_CUE_CHARACTERS
                or word.end - cue[0].start > LONGEST_CUE_SECONDS
            ):
                yield cue
                cue = []
            cue.append(word)
        yield cue


def _text(words: Sequence[Word]) -> str:
    return " ".join(part for word in words for part in word.word.split())


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(max(seconds, 0) * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

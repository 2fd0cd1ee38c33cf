"""A transcript as WebVTT."""

from collections.abc import Iterator, Sequence
from html import escape
from unicodedata import east_asian_width

from cies_app.views.player.transcript import CLAUSE_ENDS, lines_of
from grading.assessment import Word
from grading.languages import join_words

# Two lines of a caption. A Chinese character counts as two.
MAX_CUE_CHARACTERS = 74
# Chinese has no spaces to show where a word ends, so a cue ends at a comma where it can.
MIN_CHARACTERS_BEFORE_A_COMMA = 8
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
                _width(_text([*cue, word])) > MAX_CUE_CHARACTERS
                or word.end - cue[0].start > LONGEST_CUE_SECONDS
                or (
                    cue[-1].word.endswith(CLAUSE_ENDS) and len(cue) >= MIN_CHARACTERS_BEFORE_A_COMMA
                )
            ):
                yield cue
                cue = []
            cue.append(word)
        yield cue


def _text(words: Sequence[Word]) -> str:
    return join_words(part for word in words for part in word.word.split())


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(max(seconds, 0) * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

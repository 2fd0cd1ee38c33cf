"""A transcript's words, broken into lines that can be read and jumped to."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

from django.utils.translation import gettext_lazy as _

from cies_app.models import Comment
from cies_app.services.marking.key_moments import KeyMoment
from cies_app.services.ticking.rows import PointRow
from cies_app.views.player.chinese import has_chinese, script_variants
from cies_app.views.player.slides import gallery_of
from cies_app.views.player.timeline import timeline_of
from grading.assessment import Assessment, ReadWord, Word
from grading.languages import join_words

PAUSE_THAT_ENDS_A_LINE_SECONDS = 1.5
MAX_WORDS_IN_A_LINE = 30
# Each Chinese character is a word here, so a line ends at a comma if it can, and late if not.
MIN_CHARACTERS_BEFORE_A_COMMA = 20
MAX_CHARACTERS_IN_A_LINE = 60
SENTENCE_ENDS = tuple(".?!。？！")  # noqa: RUF001
CLAUSE_ENDS = tuple("，；：、")  # noqa: RUF001
CLOSING_MARKS = "”」』》） "  # noqa: RUF001

Spoken = TypeVar("Spoken", Word, ReadWord)

MARKS = {
    "filler": _("filler"),
    "repeat": _("repeat"),
    "restart": _("restart"),
    "pause": _("pause"),
    "skipped": _("skipped"),
    "added": _("added"),
    "changed": _("heard as"),
}


def evidence_of(
    result: Assessment,
    comments: Sequence[Comment] = (),
    key_moments: Sequence[KeyMoment] = (),
    points: Sequence[PointRow] = (),
) -> dict[str, Any]:
    """What the timeline, the transcript, the slides and the reading need on a page."""
    ends = iter([0, *(word.end for word in result.transcript)])
    spoken = join_words(word.word for word in result.transcript)
    return {
        "gallery": gallery_of(result),
        "outline": result.outline,
        "timeline": timeline_of(result, comments, key_moments, points),
        "transcript": [
            _with_gaps(
                [
                    {**vars(w), "mark": MARKS.get(w.disfluency or ""), "after": next(ends)}
                    for w in line
                ]
            )
            for line in lines_of(result.transcript)
        ],
        "script_variants": script_variants(" ".join([spoken, *(s.text for s in result.slides)])),
        "language_shares": result.language_shares,
        "reading": [_with_gaps(_with_runs_joined(line)) for line in lines_of(result.reading)],
        "expressiveness_is_stated": "expressiveness" not in result.oral_trained,
    }


def _with_gaps(line: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each word with what follows it: a space, or nothing beside a Chinese character."""
    pairs = pairwise([*(each["word"] for each in line), ""])
    return [
        each | {"gap": "" if join_words(pair) == "".join(pair) else " "}
        for each, pair in zip(line, pairs, strict=True)
    ]


def _with_runs_joined(line: list[ReadWord]) -> list[dict[str, Any]]:
    """A skipped or added phrase gets one mark, not one for each word."""
    joined: list[dict[str, Any]] = []
    for word in line:
        if joined and word.status == joined[-1]["status"] in ("skipped", "added"):
            joined[-1]["word"] = join_words([joined[-1]["word"], word.word])
        else:
            joined.append({**vars(word), "word": word.word, "mark": MARKS.get(word.status)})
    return joined


def lines_of(words: Sequence[Spoken]) -> list[list[Spoken]]:
    lines: list[list[Spoken]] = []
    for word in words:
        if not lines or _ends_before(lines[-1], word):
            lines.append([])
        lines[-1].append(word)
    return lines


def _ends_before(line: list[Spoken], word: Spoken) -> bool:
    last = line[-1]
    text = last.word.rstrip(CLOSING_MARKS)
    longest = MAX_CHARACTERS_IN_A_LINE if has_chinese(text + word.word) else MAX_WORDS_IN_A_LINE
    return (
        text.endswith(SENTENCE_ENDS)
        or (text.endswith(CLAUSE_ENDS) and len(line) >= MIN_CHARACTERS_BEFORE_A_COMMA)
        or word.start - last.end > PAUSE_THAT_ENDS_A_LINE_SECONDS
        or len(line) >= longest
    )

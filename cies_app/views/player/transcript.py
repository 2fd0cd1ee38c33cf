"""A transcript's words, broken into lines that can be read and jumped to."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.utils.translation import gettext_lazy as _

from cies_app.models import Comment
from cies_app.services.marking.key_moments import KeyMoment
from cies_app.views.player.timeline import timeline_of
from grading.assessment import Assessment, ReadWord, Word

PAUSE_THAT_ENDS_A_LINE_SECONDS = 1.5
MAX_WORDS_IN_A_LINE = 30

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
    result: Assessment, comments: Sequence[Comment] = (), key_moments: Sequence[KeyMoment] = ()
) -> dict[str, Any]:
    """What the timeline, the transcript and the reading need on a page."""
    ends = iter([0, *(word.end for word in result.transcript)])
    return {
        "timeline": timeline_of(result, comments, key_moments),
        "transcript": [
            [{**vars(w), "mark": MARKS.get(w.disfluency or ""), "after": next(ends)} for w in line]
            for line in lines_of(result.transcript)
        ],
        "reading": [_with_runs_joined(line) for line in lines_of(result.reading)],
        "expressiveness_is_stated": "expressiveness" not in result.oral_trained,
    }


def _with_runs_joined(line: list[ReadWord]) -> list[dict[str, Any]]:
    """A skipped or added phrase gets one mark, not one for each word."""
    joined: list[dict[str, Any]] = []
    for word in line:
        if joined and word.status == joined[-1]["status"] in ("skipped", "added"):
            joined[-1]["word"] += f" {word.word}"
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
    return (
        last.word.rstrip().endswith((".", "?", "!", "。"))
        or word.start - last.end > PAUSE_THAT_ENDS_A_LINE_SECONDS
        or len(line) >= MAX_WORDS_IN_A_LINE
    )

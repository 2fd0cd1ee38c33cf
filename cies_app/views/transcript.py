"""A transcript's words, broken into lines that can be read and jumped to."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from cies_app.models import Comment
from cies_app.services.marking.key_moments import KeyMoment
from cies_app.views.timeline import timeline_of

PAUSE_THAT_ENDS_A_LINE_SECONDS = 1.5
MOST_WORDS_IN_A_LINE = 30

Word = dict[str, Any]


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
    result: dict[str, Any], comments: Sequence[Comment] = (), key_moments: Sequence[KeyMoment] = ()
) -> dict[str, Any]:
    """What the timeline, the transcript and the reading need on a page."""
    ends = [0, *(word["end"] for word in result["transcript"])]
    spoken = [
        {**word, "mark": MARKS.get(word["disfluency"]), "after": after}
        for word, after in zip(result["transcript"], ends, strict=False)
    ]
    read = [
        {**word, "word": word["written"] or word["heard"], "mark": MARKS.get(word["status"])}
        for word in result["reading"]
    ]
    return {
        "timeline": timeline_of(result, comments, key_moments),
        "transcript": lines_of(spoken),
        "reading": [_with_runs_joined(line) for line in lines_of(read)],
        "expressiveness_is_stated": "expressiveness" not in result["oral_trained"],
    }


def _with_runs_joined(line: list[Word]) -> list[Word]:
    """A skipped or added phrase gets one mark, not one for each word."""
    joined: list[Word] = []
    for word in line:
        if joined and word["status"] == joined[-1]["status"] in ("skipped", "added"):
            joined[-1] = {**joined[-1], "word": f"{joined[-1]['word']} {word['word']}"}
        else:
            joined.append(word)
    return joined


def lines_of(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in words:
        if not lines or _ends_before(lines[-1], word):
            lines.append([])
        lines[-1].append(word)
    return lines


def _ends_before(line: list[Word], word: Word) -> bool:
    last = line[-1]
    return (
        last["word"].rstrip().endswith((".", "?", "!", "。"))
        or word["start"] - last["end"] > PAUSE_THAT_ENDS_A_LINE_SECONDS
        or len(line) >= MOST_WORDS_IN_A_LINE
    )

"""The part of an assessment that a student may see: what the recording holds, never a verdict."""

from collections.abc import Set
from dataclasses import replace
from typing import Any

from cies_app.scheme import Scheme
from grading.assessment import Assessment, measures_behind
from grading.audiences import SeenBy, shown_to
from grading.criteria import MEASURES, Criteria
from grading.registry import ENGLISH_MEASURES, MEASURE_OF_DISFLUENCY

MEASURE_OF_LANE = {"speech": "speech_share"}


def left_out(criteria: Criteria) -> frozenset[str]:
    """The measures that the teacher has switched off, for everyone or for this student."""
    return frozenset(filter(criteria.hides, (*MEASURES, "key_term")))


def off_the_subject(criteria: Criteria, scheme: Scheme) -> frozenset[str]:
    """The oral English scores, unless the work is oral, read aloud or judged on one of them."""
    asked = {*criteria.bands, *criteria.advice, *(r.tie.measure for r in scheme.rubric if r.tie)}
    is_about_them = criteria.oral or criteria.text.strip() or asked & ENGLISH_MEASURES
    return frozenset() if is_about_them else ENGLISH_MEASURES


def evidence_in(result: Assessment, hidden: Set[str]) -> Assessment:
    def without_hidden(record: Any, blank: Any) -> Any:
        names = (name for name in vars(record) if MEASURE_OF_LANE.get(name, name) in hidden)
        return replace(record, **dict.fromkeys(names, blank))

    shown = shown_to(SeenBy.STUDENT, result)
    marks = {mark for mark, measure in MEASURE_OF_DISFLUENCY.items() if measure in hidden}
    return replace(
        shown,
        measures=without_hidden(shown.measures, None),
        oral=without_hidden(shown.oral, None),
        timeline=without_hidden(shown.timeline, ()),
        moments=tuple(
            m for m in shown.moments if hidden.isdisjoint(measures_behind(m.kind, result.language))
        ),
        transcript=tuple(
            replace(word, disfluency=None) if word.disfluency in marks else word
            for word in shown.transcript
        ),
        reading=() if "text_read" in hidden else shown.reading,
    )

"""A few strengths and things to try, chosen from the evidence. Too little evidence gives fewer."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, replace

from cies_app.models import Grade
from cies_app.services.students.evidence import left_out
from cies_app.services.students.pointers.next_steps import FOR_MOMENT, next_steps_of
from cies_app.services.students.pointers.strengths import strengths_of
from cies_app.services.students.pointers.talk import Pointer, Talk, share_a_second
from grading.assessment import Assessment, Check
from grading.criteria import Criteria
from grading.registry import ENGLISH_MEASURES, PICTURE_MEASURES

__all__ = ["Pointer", "Pointers", "pointers_from"]

MAX_OF_EACH = 3
# A miss of the first rules out praise for the others too.
KINDRED = {
    "speech_share": {"long_pauses_per_minute"},
    "fluency": {"long_pauses_per_minute"},
    "presenter_visible": {"facing_camera"},
    "pitch_range_semitones": {"expressiveness"},
}


@dataclass(frozen=True)
class Pointers:
    strengths: tuple[Pointer, ...] = ()
    next_steps: tuple[Pointer, ...] = ()


def pointers_from(
    result: Assessment,
    criteria: Criteria,
    grade: str | None = None,
    hidden: Set[str] = frozenset(),
) -> Pointers:
    """`criteria` are those of `result`. Without a teacher's `grade`, the verdict plays no part."""
    if not result.usable:
        return Pointers()
    talk = Talk(result, criteria)
    unseen = () if criteria.considers("no_video") else PICTURE_MEASURES
    silent = {*hidden, *left_out(criteria), *unseen, *_measures(talk.checks, None)}
    missed = _with_kindred(_measures(talk.checks, False))
    no_praise, no_advice = set(missed), set[str]()
    # Where the teacher saw it otherwise, what the verdict rested on is not said again.
    if grade == Grade.QUALIFIED != result.verdict:
        no_advice = _with_kindred(_measures(result.checks, False))
    if grade == Grade.UNQUALIFIED != result.verdict:
        no_praise |= _with_kindred(_measures(result.checks, True))

    steps = sorted(next_steps_of(talk), key=lambda step: step.measure not in missed)
    next_steps = _chosen(_within(talk, steps), silent | no_advice)
    # The page lists every moment too, and not only those that became a pointer.
    faulted = [(each.start, each.end) for each in result.moments if each.kind in FOR_MOMENT]
    faulted += [step.span for step in next_steps]
    found = _within(talk, strengths_of(replace(talk, faulted=faulted)))
    strengths = (each for each in found if not share_a_second(each.span, faulted))
    return Pointers(_chosen(strengths, silent | no_praise), next_steps)


def _measures(checks: Iterable[Check], met: bool | None) -> set[str]:
    return {check.measure for check in checks if check.met is met and not check.unsure}


def _with_kindred(measures: set[str]) -> set[str]:
    return measures.union(*(KINDRED.get(measure, ()) for measure in measures))


def _within(talk: Talk, pointers: Iterable[Pointer]) -> list[Pointer]:
    """A lane's last second, or a last word, can run past the end of the recording."""
    inside = (each for each in pointers if each.start < talk.seconds)
    return [replace(each, end=min(each.end, talk.seconds)) for each in inside]


def _echoes(one: Pointer, other: Pointer) -> bool:
    """The oral scores rise and fall together, so one stretch gets one of them."""
    scored = {one.measure, other.measure} <= ENGLISH_MEASURES
    return scored and one.start < other.end and other.start < one.end


def _chosen(pointers: Iterable[Pointer], barred: Set[str]) -> tuple[Pointer, ...]:
    """The first few, one for each measure."""
    chosen: dict[str, Pointer] = {}
    for pointer in pointers:
        if pointer.measure not in barred and not any(_echoes(pointer, p) for p in chosen.values()):
            chosen.setdefault(pointer.measure, pointer)
    return tuple(chosen.values())[:MAX_OF_EACH]

"""What an assignment's points must be like, and the keys by which they outlast a rewording."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Course
from cies_app.services import access
from cies_app.services.points.lessons import lineage_of, teaching
from cies_app.services.shared.language_model import server_for_page
from cies_app.services.shared.text import checked_text, folded
from grading.criteria import MAX_POINT_CHARACTERS, MAX_POINTS, Criteria, Point

KEY_CHARACTERS = 10
MAX_ANSWER_CHARACTERS = 20_000


def checked_point(text: str, required: bool = True, key: str = "") -> Point:
    text = " ".join(text.split())
    if len(text) > MAX_POINT_CHARACTERS:
        about = {"start": text[:30], "most": MAX_POINT_CHARACTERS}
        raise ValidationError(_("“%(start)s…” is longer than %(most)d characters.") % about)
    if not any(map(str.isalnum, text)):
        raise ValidationError(_("Write each point as a sentence."))
    return Point(text, required, key)


def check_points(points: Sequence[Point], misconceptions: Sequence[Point], least: int) -> None:
    if len(points) > MAX_POINTS:
        raise ValidationError(_("Give at most %(most)d points.") % {"most": MAX_POINTS})
    if len(misconceptions) > MAX_POINTS:
        raise ValidationError(_("Give at most %(most)d misconceptions.") % {"most": MAX_POINTS})
    both = [*points, *misconceptions]
    times = Counter(name for each in both for name in (folded(each.text), ("key", each.key)))
    for each in both:
        if times[folded(each.text)] > 1 or (each.key and times["key", each.key] > 1):
            raise ValidationError(_("“%(name)s” comes twice.") % {"name": each.text})
    if least > len(points):
        refusal = _("You ask for %(least)d points to be made, but the list has %(count)d.")
        raise ValidationError(refusal % {"least": least, "count": len(points)})


def with_keys(criteria: Criteria, earlier: Iterable[Criteria] = ()) -> Criteria:
    """A point without a key gets back the one that its wording had, so that a point which was
    removed by mistake returns with its ticks. `earlier` runs from the newest."""
    check_points(criteria.points, criteria.misconceptions, criteria.min_points)
    if all(each.key for each in criteria.statements):
        return criteria
    known: dict[str, str] = {}
    for point in (point for version in earlier for point in version.statements):
        known.setdefault(folded(point.text), point.key)
    taken = {each.key for each in criteria.statements}

    def keyed(point: Point) -> Point:
        if point.key:
            return point
        key = known.get(folded(point.text), "")
        if key in taken:
            key = _digest(folded(point.text))
            while key in taken or key in known.values():
                key = _digest(key)
        taken.add(key)
        return replace(point, key=key)

    points, misconceptions = map(keyed, criteria.points), map(keyed, criteria.misconceptions)
    return replace(criteria, points=tuple(points), misconceptions=tuple(misconceptions))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:KEY_CHARACTERS]


def tick_counts(teacher: User, assignment: Assignment) -> dict[str, int]:
    """By key, how many ticks each point learns from, those that came with a copy included."""
    access.require(Role.TEACHER, teacher, assignment.course)
    kept, ticks = (each.order_by().values_list("key") for each in teaching(lineage_of(assignment)))
    return dict(Counter(key for (key,) in kept.union(ticks, all=True)))


def proposed_points(teacher: User, course: Course, model_answer: str) -> list[str]:
    """The answer's claims, for the teacher to edit. The answer itself is not kept."""
    # Here, so that a web process loads numpy only once a teacher asks.
    from grading.content.llm.proposals import propose_points

    access.require(Role.TEACHER, teacher, course)
    model_answer = checked_text("model_answer", model_answer, MAX_ANSWER_CHARACTERS)
    with server_for_page() as server:
        proposed = propose_points(model_answer, server)
    if not proposed:
        refusal = _("No point was found in this. Paste an answer in whole sentences.")
        raise ValidationError({"model_answer": refusal})
    return proposed

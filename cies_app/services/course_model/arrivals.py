"""Last term's videos that are on their way to a course's model, and no labels yet."""

from dataclasses import dataclass

from cies_app.adapter import User
from cies_app.models import Assignment, Course, Import, Submission
from cies_app.models.submissions import PAST_VIDEO

UNANALYSED = (Submission.State.WAITING, Submission.State.ANALYSING)


@dataclass(frozen=True)
class Arrivals:
    being_analysed: int
    # Where the reader has an import open. It goes on only while its page is.
    open_imports: list[Assignment]


def arrivals_for(reader: User, course: Course) -> Arrivals:
    assignments = Assignment.objects.filter(course__in=course.pool())
    videos = Submission.objects.filter(PAST_VIDEO, assignment__in=assignments, state__in=UNANALYSED)
    own = Import.objects.filter(teacher=reader, past=True).values("assignment")
    return Arrivals(videos.count(), list(assignments.filter(pk__in=own)))

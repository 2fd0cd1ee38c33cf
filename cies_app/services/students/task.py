"""What an assignment asks of one student, which they see before they hand in."""

from dataclasses import dataclass, replace

from cies_app.adapter import Role, User
from cies_app.models import Accommodation, Assignment
from cies_app.scheme import Scheme
from cies_app.services import access
from cies_app.services.assignments.languages import unused_measures
from cies_app.services.students.evidence import left_out
from cies_app.services.students.points import as_set_for_students
from grading.criteria import Criteria


@dataclass(frozen=True)
class Task:
    # Without what their accommodation waives.
    criteria: Criteria
    scheme: Scheme

    @property
    def advised(self) -> Criteria:
        """The bands that give advice alone, as criteria, so that a page words both alike."""
        return Criteria(bands=self.criteria.advice, text=self.criteria.text)


def task_for(student: User, assignment: Assignment) -> Task:
    access.require(Role.STUDENT, student, assignment.course)
    version = assignment.current_criteria()
    granted = Accommodation.objects.filter(course=assignment.course, student=student).first()
    criteria = replace(version.criteria, waived=tuple(granted.waived if granted else ()))
    hidden = left_out(criteria) | unused_measures(criteria.language)
    theirs = replace(
        criteria,
        bands={name: band for name, band in criteria.bands.items() if name not in hidden},
        advice={name: band for name, band in criteria.advice.items() if name not in hidden},
        key_terms=() if "key_term" in hidden else criteria.key_terms,
    )
    return Task(as_set_for_students(theirs, assignment.share_points), version.scheme)

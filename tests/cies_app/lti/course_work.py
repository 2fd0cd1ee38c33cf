"""What happens in a course that came from an LMS."""

from decimal import Decimal

from django.utils import timezone

from cies_app.lti.models import Context, Passback
from cies_app.models import Enrolment
from cies_app.scheme import Scale, Scheme
from cies_app.services import review
from cies_app.services.assignments.assignments import set_assignment
from cies_app.signals import housekeeping
from tests.cies_app import classroom
from tests.cies_app.auth.visits import user_after
from tests.cies_app.lti.launching import STUDENT, launch

FIVE_LEVELS = Scheme(Scale(tuple("FDCBA"), 1, values=tuple(map(Decimal, range(0, 101, 25)))))


def handed_in(lms, room, activity="a1", **options):
    assignment = set_assignment(room.teacher, room.course, "Pendulums", **options)
    message = lms.message("wei", STUDENT, activity=activity, assignment=activity and assignment)
    return classroom.assess(classroom.waiting(assignment, user_after(launch(lms, message))))


def release(room, submission, grade="", **options):
    submission.refresh_from_db()
    seen = review.Seen.of(submission)
    review.decide(
        room.teacher,
        submission,
        seen,
        review.Given(grade, reason="As seen.", **options),
        and_release=True,
    )


def later():
    """A round of chores, when whatever waits has become due."""
    Passback.objects.exclude(due_at=None).update(due_at=timezone.now())
    Context.objects.exclude(next_sync_at=None).update(next_sync_at=timezone.now())
    housekeeping.send(None)


def lms_page(room):
    return classroom.signed_in(room.teacher).get(classroom.url("lti_course", room.course)).text


def member(name, role="Learner", **more):
    return {"user_id": name, "name": name.title(), "roles": [role], **more}


def seats():
    return dict(Enrolment.objects.values_list("user__first_name", "role"))

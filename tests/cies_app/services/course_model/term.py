"""A course that fills with graded work. Its features are synthetic."""

import hashlib
from itertools import count

from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from cies_app.adapter import Role
from cies_app.models import CriteriaVersion, Job, PastVideo, Submission
from cies_app.scheme import RubricRow, Scale, Scheme
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.enrolment.courses import roster
from cies_app.signals import housekeeping
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.runtime.next_job import next_job
from grading.features.provenance import stamp
from grading.versions import current_parts
from tests.cies_app import classroom

SCALE = Scale(("C", "B", "A"), pass_from=1)
VOICE = RubricRow("Voice", ("Flat", "Lively"))
SCHEME = Scheme(SCALE, (VOICE,))

_numbers = count(1)


def assignment_in(teacher, course, scheme=None, criteria=None, **fields):
    assignment = set_assignment(teacher, course, "Talks", criteria=criteria)
    if scheme:
        version = assignment.current_criteria()
        CriteriaVersion.objects.create(
            assignment=assignment,
            number=version.number + 1,
            definition=version.definition,
            scheme_definition=scheme.as_dict(),
        )
    for name, value in {"blind_share": 0, **fields}.items():
        setattr(assignment, name, value)
    assignment.save()
    return assignment


def new_student(course):
    student = User.objects.create(username=f"pupil{next(_numbers)}")
    roster().enrol(course, student, Role.STUDENT)
    return student


def analysed(assignment, features=None, student=None, **fields):
    """A hand-in with stored features, and no verdict yet."""
    student = student or new_student(assignment.course)
    earlier = Submission.objects.filter(assignment=assignment, student=student).count()
    content = features.to_bytes() if features else f"{student.pk} {earlier}".encode()
    submission = Submission(
        assignment=assignment,
        student=student,
        attempt=earlier + 1,
        file_name="talk.mp4",
        size=1,
        **{"sha256": hashlib.sha256(content).hexdigest(), **fields},
    )
    submission.features.save("features", ContentFile(content))
    return submission


def past_video(assignment, called="s-01", qualified=True, features=b"features"):
    """Stored, and not yet assessed."""
    submission = Submission(
        assignment=assignment, file_name="old.mp4", size=1, sha256=f"{next(_numbers):064}"
    )
    submission.original.save("original", ContentFile(b"an old talk"))
    submission.features_version = stamp(current_parts())
    submission.features.save("features", ContentFile(features))
    PastVideo.objects.create(submission=submission, student_name=called, qualified=qualified)
    return submission


def release(teacher, submission, qualified, **options):
    grade = "qualified" if qualified else "unqualified"
    options = {"reason": "By the rule.", "and_release": True, **options}
    classroom.decide(teacher, submission, grade, **options)
    return submission


def graded(teacher, assignment, qualified, verdict=True, features=None, student=None, **options):
    submission = analysed(assignment, features, student)
    classroom.assess(submission, verdict="qualified" if verdict else "unqualified")
    return release(teacher, submission, qualified, **options)


def run_the_worker():
    """Its chores and its jobs, until none is left."""
    housekeeping.send(None)
    while next_job(Job.Queue.GRADING):
        attempt_next(Job.Queue.GRADING, "test")
        housekeeping.send(None)

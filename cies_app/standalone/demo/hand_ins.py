"""The sample students hand in their videos. The workers give the verdicts, as on any site."""

from django.core.files import File

from cies_app.models import Assignment, Submission
from cies_app.services.enrolment.courses import roster
from cies_app.services.hand_in import hand_in
from cies_app.standalone.demo.manifest import read_samples
from cies_app.standalone.demo.seed import sample_course


def hand_in_samples() -> None:
    """Those that are not in yet, from the students who are still in their course."""
    for sample in read_samples():
        course = sample_course(sample.course)
        student = roster().students_in(course.key).filter(username=sample.student).first()
        if student and not Submission.objects.filter(student=student, synthetic=True).exists():
            assignment = Assignment.objects.filter(course=course).earliest("created_at")
            with sample.path.open("rb") as video:
                hand_in(student, assignment, File(video), synthetic=True)

"""The sample students hand in their videos. The workers give the verdicts, as on any site."""

from django.core.files import File

from cies_app.models import Submission
from cies_app.services.enrolment.courses import roster
from cies_app.services.hand_in import hand_in
from cies_app.standalone.demo.manifest import read_samples
from cies_app.standalone.demo.seed import sample_assignment, sample_course


def hand_in_samples() -> None:
    """Those that are not in yet, from the students who are still in their course."""
    # The demo opens on the assignment with points, so its talks are analysed first.
    for sample in sorted(read_samples(), key=lambda each: not each.task):
        course = sample_course(sample.course)
        student = roster().students_in(course.key).filter(username=sample.student).first()
        is_in = Submission.objects.filter(student=student, synthetic=True).exists()
        if student and not is_in and (assignment := sample_assignment(sample)):
            with sample.path.open("rb") as video:
                hand_in(student, assignment, File(video), synthetic=True)

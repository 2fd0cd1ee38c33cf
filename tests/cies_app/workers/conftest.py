import hashlib
from itertools import count

import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from cies_app.models import Assignment, Course, CriteriaVersion, Submission, TeachingUnit
from grading import Criteria


@pytest.fixture
def new_submission(transactional_db, settings, tmp_path):
    """Makes a stored submission with no job, and no screening of what the file holds."""
    settings.CIES = {"PRIVATE_ROOT": tmp_path / "private"}
    course = Course.objects.create(unit=TeachingUnit.with_slug(), name="Physics")
    assignment = Assignment.objects.create(course=course, title="Explain a force")
    CriteriaVersion.objects.create(assignment=assignment, number=1, definition=Criteria().as_dict())
    student, attempts = User.objects.create(username="pupil"), count(1)

    def make(content=b"not a video", **fields):
        submission = Submission(
            assignment=assignment,
            student=student,
            attempt=next(attempts),
            size=len(content),
            sha256=hashlib.sha256(content).hexdigest(),
            file_name="talk.mp4",
            **fields,
        )
        submission.original.save("original", ContentFile(content))
        return submission

    return make

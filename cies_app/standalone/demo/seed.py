"""The demo's accounts, courses and assignments: the little that must exist before the URL."""

from dataclasses import dataclass

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_noop

from cies_app.models import Assignment, Course, TeachingUnit, UnitMember
from cies_app.services.assignments.assignments import Marking, set_assignment
from cies_app.services.enrolment.courses import create_course
from cies_app.services.people.people import add_people
from cies_app.standalone.demo.manifest import Sample, read_samples
from grading.criteria import Criteria, Point

TEACHER = "teacher"
NEW_STUDENT = "student"
EXPERT = "expert"
PASSWORD_LENGTH = 12
# With a longer one, the hash would not fit the account's field.
SALT_LENGTH = 40


@dataclass(frozen=True)
class Account:
    username: str
    password: str
    description: str
    # Where "Enter as" leads, if not to the list of courses.
    page: str = ""


@dataclass(frozen=True)
class SampleCourse:
    key: str
    name: str
    assignment: str
    instructions: str
    language: str = "en"


COURSES = {
    "criteria": SampleCourse(
        "sample-criteria",
        "Sample course on criteria",
        "Explain an everyday thing",
        "Explain how something ordinary works, in a short talk to the camera. "
        "Speak English or Mandarin. Keep an easy pace and avoid long pauses.",
        "en,zh",
    ),
    "model": SampleCourse(
        "sample-model",
        "Sample course with a trained model",
        "One fact about nature",
        "Give one fact about nature in a few sentences. To qualify, face the camera and speak "
        "without long pauses.\n\nThis course's model is trained on its graded synthetic samples "
        "as soon as they are analysed. It has seen only drawn presenters and synthetic voices, "
        "so its verdict on a real video means little.",
    ),
}

SEASONS = "Why do the seasons change?"
SEASONS_INSTRUCTIONS = "Explain in a short talk why we have summer and winter."
SEASONS_CRITERIA = Criteria(
    points=(
        Point("The tilt of the Earth causes the seasons."),
        Point("The days are longer when a country is tilted toward the sun."),
        Point("July is cold in Australia.", required=False),
    ),
    misconceptions=(Point("Summer comes when the Earth is closest to the sun."),),
    language="en,zh",
)


def seed_demo() -> list[Account]:
    """Fill an empty site, or leave a filled one as the visitor left it. Returns whom to print.

    Then run the site inside `background.samples_in_background()`, which brings the videos.
    """
    samples = read_samples()
    password = _secret("password")[:PASSWORD_LENGTH]
    with transaction.atomic():
        if not User.objects.filter(username=TEACHER).exists():
            _fill(samples)
        # On each start, so that the printed password is right. The same salt signs nobody out.
        usernames = [TEACHER, NEW_STUDENT, EXPERT, *(sample.student for sample in samples)]
        hashed = make_password(password, _secret("salt")[:SALT_LENGTH])
        User.objects.filter(username__in=usernames).update(password=hashed)
    waiting = next(sample for sample in samples if sample.faults and not sample.label)
    graded = next(sample for sample in samples if sample.faults and sample.label)
    opening = sample_assignment(next(sample for sample in samples if sample.task))
    return [
        Account(
            TEACHER,
            password,
            gettext_noop("teaches both sample courses, and runs teaching evaluation"),
            reverse("cies:assignment", args=[opening.pk]) if opening else "",
        ),
        Account(
            NEW_STUDENT, password, gettext_noop("starts with nothing handed in: upload a video")
        ),
        Account(waiting.student, password, gettext_noop("has a sample for the teacher to review")),
        Account(graded.student, password, gettext_noop("gets a released grade with feedback")),
        Account(
            EXPERT, password, gettext_noop("rates the teaching in a round of teaching evaluation")
        ),
    ]


def sample_course(kind: str) -> Course:
    return Course.objects.get(key=COURSES[kind].key)


def sample_assignment(sample: Sample) -> Assignment | None:
    """None if a visitor has deleted it, or an earlier demo never had it."""
    assignments = Assignment.objects.filter(course__key=COURSES[sample.course].key)
    return assignments.order_by("created_at")[1 if sample.task else 0 :].first()


def _secret(purpose: str) -> str:
    """Follows from the secret key, which is generated for each data folder and kept there."""
    return salted_hmac("cies.demo", purpose, algorithm="sha256").hexdigest()


def _fill(samples: list[Sample]) -> None:
    unit = TeachingUnit.with_slug("sample-school")
    teacher = _create_account(TEACHER)
    UnitMember.objects.create(unit=unit, user=teacher, role=UnitMember.UnitRole.ADMINISTRATOR)
    UnitMember.objects.create(unit=unit, user=_create_account(EXPERT))
    _create_account(NEW_STUDENT)
    for kind, plan in COURSES.items():
        course = create_course(teacher, unit, plan.name)
        course.key = plan.key
        course.save()
        criteria = Criteria(language=plan.language)
        set_assignment(teacher, course, plan.assignment, plan.instructions, criteria)
        if kind == "criteria":
            shared = Marking(share_points=True)
            set_assignment(
                teacher, course, SEASONS, SEASONS_INSTRUCTIONS, SEASONS_CRITERIA, marking=shared
            )
        students = [sample.student for sample in samples if sample.course == kind]
        for student in students:
            _create_account(student)
        add_people(teacher, course, "\n".join([NEW_STUDENT, *students]))


def _create_account(username: str) -> User:
    """`student07` is called "Sample Student 07"."""
    role = username.rstrip("0123456789")
    name = f"{role.capitalize()} {username.removeprefix(role)}".strip()
    return User.objects.create_user(username, first_name="Sample", last_name=name)

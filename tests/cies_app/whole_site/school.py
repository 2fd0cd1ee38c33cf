"""A synthetic school with one row of each kind, and every address that the site has for it."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.tokens import default_token_generator
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from cies_app.adapter import Role
from cies_app.lti.models import Context
from cies_app.models import (
    Accommodation,
    Appraisal,
    Assessment,
    AuditEntry,
    Comment,
    Decision,
    Enrolment,
    Extension,
    Job,
    ScoredComment,
    Submission,
    TeachingUnit,
    UnitMember,
    Upload,
)
from cies_app.services import appeals
from cies_app.services.assignments import deadlines
from cies_app.services.assignments.accommodations import accommodate
from cies_app.services.assignments.assignments import Schedule, set_assignment
from cies_app.services.enrolment import invitations
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.services.imports import staging
from cies_app.services.marking import comment_bank, comments
from cies_app.services.people import people, staff
from cies_app.services.queue_entries.attempt_rules import refreshed_once
from cies_app.services.teaching_evaluation import raters
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.services.teaching_evaluation.rounds import open_round
from cies_app.services.ticking.ticks import tick
from tests.cies_app import classroom
from tests.cies_app.points import talks
from tests.cies_app.services.teaching_evaluation.rounds import appraise, bring_in, levels, row
from tests.cies_app.tus_client import Tus

# In the names of the course and its assignment, and in all that is one student's own.
OF_THE_COURSE = "Zqcourse"
OF_THE_STUDENT = "Zqstudent"
# These are the Django admin's, which has a test of its own.
LEFT_OUT = {"admin"}


def member(unit, login, role="teacher"):
    user = classroom.person(login)
    UnitMember.objects.create(unit=unit, user=user, role=role)
    return user


def enrolled(course, login, name=""):
    user = classroom.person(login, name)
    roster().enrol(course, user, Role.STUDENT)
    return user


@dataclass
class School:
    unit: Any
    dean: Any
    teacher: Any
    student: Any
    expert: Any
    course: Any
    assignment: Any
    # For each name that a URL can hold, the values to try.
    keys: dict
    # The keys that forms hold, by their fields' names.
    form: dict

    def send(self, client, method, address):
        if method == "POST" and "/api/" not in address:
            return client.post(address, self.form)
        return client.generic(method, address, "{}", "application/json")

    @property
    def insiders(self):
        return {name: getattr(self, name) for name in ("teacher", "student", "dean", "expert")}

    def addresses(self):
        """Of each URL: its name, the names of what it holds, and an address. A new one is here."""
        for name, holds in _routes(get_resolver()):
            most = max((len(self.keys[key]) for key in holds), default=1)
            for variant in range(most):
                values = {key: self.keys[key][variant % len(self.keys[key])] for key in holds}
                yield name, set(holds), reverse(name, kwargs=values)

    def opened_links(self, visitor):
        """As `addresses`, for the pages that only a link from an email opens to this client."""
        (added,) = staff.appoint(self.dean, self.unit, "newcomer@school.test", "teacher")
        token = invitations.token_for_letter(added.user, added.user.email)
        yield "cies:invitation", {"token"}, reverse("cies:invitation", args=[token])
        self.student.refresh_from_db()
        token = default_token_generator.make_token(self.student)
        link = reverse("password_reset_confirm", args=[*self.keys["uidb64"], token])
        yield "password_reset_confirm", {"token"}, visitor.get(link).url

    def walks(self):
        """A client for each insider and for a visitor, with the addresses to try."""
        for user in self.insiders.values():
            yield classroom.signed_in(user), self.addresses()
        visitor = Client()
        yield visitor, [*self.addresses(), *self.opened_links(visitor)]


def _routes(resolver, namespace="", holds=()):
    for entry in resolver.url_patterns:
        own = (*holds, *entry.pattern.regex.groupindex)
        if not isinstance(entry, URLResolver):
            yield namespace + entry.name, own
        elif entry.namespace not in LEFT_OUT:
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from _routes(entry, inner, own)


def furnish():
    unit = TeachingUnit.with_slug()
    dean, teacher = member(unit, "dean", "administrator"), member(unit, "teacher")
    course = create_course(teacher, unit, f"{OF_THE_COURSE} physics")
    student = enrolled(course, "student", f"Wei {OF_THE_STUDENT}")
    due = timezone.now() + timedelta(days=1)
    title = f"{OF_THE_COURSE} talk"
    assignment = set_assignment(teacher, course, title, "", talks.CRITERIA, Schedule(due))
    deadlines.extend(teacher, student, assignment, due + timedelta(days=1), 0)
    accommodate(teacher, course, student, ["facing_camera"])
    people.add_people(teacher, course, f"awaited, Ana {OF_THE_STUDENT}")
    (invited,) = staff.appoint(dean, unit, "invited", "teacher")

    released = classroom.with_slides(classroom.waiting(assignment, student))
    comment = comments.add_comment(teacher, released, 3, f"{OF_THE_STUDENT}, look up.")
    # As a spoken one, with synthetic bytes, so that its addresses open too.
    comment.voice, comment.transcript = Comment.Voice.READY, Comment.Transcript.AUTOMATIC
    comment.recording.save("comment.m4a", ContentFile(classroom.PLAYBACK))
    classroom.decide(teacher, released, comment=f"Well tried, {OF_THE_STUDENT}.", and_release=True)
    appeal = appeals.appeal(student, released, f"{OF_THE_STUDENT} asks again.")
    unreleased = talks.judged(classroom.waiting(assignment, student), "covered", "unsure")
    tick(teacher, unreleased, talks.LENGTH.key, "covered")
    practice = classroom.waiting(assignment, student)
    Submission.objects.filter(pk=practice.pk).update(practice=True)
    classroom.assess(Submission.objects.get(pk=practice.pk))
    Tus(student, assignment).create(100)
    for name in ("student.mp4", "Wei.mp4", "IMG_0042.MOV"):
        staging.add_whole(teacher, assignment, ContentFile(b"video", name))

    Context.objects.create(course=course, key="1", launched_at=timezone.now())
    expert, evaluations = member(unit, "expert"), []
    for name in ("Spring", "Autumn"):
        evaluation = open_round(
            dean, unit, f"{OF_THE_COURSE} {name}", [course.key]
        ).evaluations.get()
        evaluations.insert(0, evaluation)
        if name == "Spring":
            appraise(dean, evaluation, expert, levels())
            close_round(dean, evaluation.round)
    raters.name_rater(dean, evaluation.round, str(expert.pk), "expert")
    past = bring_in(dean, unit, [row(course=course.name, teacher="teacher")], OF_THE_COURSE)
    appraisal = Appraisal.objects.get(evaluation=evaluation)
    form = {
        **dict.fromkeys(("student", "remove"), student.pk),
        "appeal": appeal.pk,
        "key": talks.MASS.key,
        "appraisal": appraisal.pk,
        "job": Job.objects.earliest("pk").pk,
    }
    keys = {
        "unit_slug": [unit.slug],
        "slug": [unit.slug],
        "course_id": [course.pk],
        "assignment_id": [assignment.pk],
        "submission_id": [released.pk, unreleased.pk, practice.pk],
        "staged_id": [staging.announce(teacher, assignment, "videos.zip", 100, "1").pk],
        "upload_id": [Upload.objects.get().pk],
        "round_id": [*(each.round.pk for each in evaluations), past.round.pk],
        "evaluation_id": [each.pk for each in evaluations],
        "appraisal_id": [appraisal.pk],
        "comment_key": [Comment.objects.get(pk=comment.pk).key],
        "appeal_id": [appeal.pk],
        "person_key": [student.pk, invited.user.pk],
        "extension_id": [Extension.objects.get().pk],
        "accommodation_id": [Accommodation.objects.get().pk],
        "scored_id": [ScoredComment.objects.create(assignment=assignment, points=-1).pk],
        "saved_id": [comment_bank.keep(teacher, "Look up.").pk],
        "student_id": [student.pk],
        "second": [5],
        "point_key": [talks.LENGTH.key],
        "kind": ["csv"],
        "token": ["unknown"],
        "uidb64": [urlsafe_base64_encode(str(student.pk).encode())],
    }
    return School(unit, dean, teacher, student, expert, course, assignment, keys, form)


@transaction.atomic
def crowd(school, count):
    """More students, each with a hand-in to the one assignment. Every other one is released."""
    users, start = get_user_model(), get_user_model().objects.count()
    students = users.objects.bulk_create(
        users(username=f"crowd{number}", first_name=f"Pupil{number % 977}", last_name=str(number))
        for number in range(start, start + count)
    )
    Enrolment.objects.bulk_create(Enrolment(course=school.course, user=each) for each in students)
    model = Submission.objects.get(pk=school.keys["submission_id"][0])

    def copies(row, key, values, **changes):
        fields = {f.attname: getattr(row, f.attname) for f in row._meta.fields if not f.primary_key}
        rows = [
            type(row)(**fields | changes | dict(zip(key, each, strict=True))) for each in values
        ]
        return type(row).objects.bulk_create(rows)

    with refreshed_once():
        unjudged = {"assessment_id": None, "decision_id": None, "released_at": None}
        work = copies(model, ["student_id"], ([each.pk] for each in students), **unjudged)
        keys = [[each.pk] for each in work]
        jobs = copies(Job.objects.get(assessment=model.assessment), ["submission_id"], keys)
        pairs = ((job.submission_id, job.pk) for job in jobs)
        assessments = copies(
            Assessment.objects.get(pk=model.assessment_id), ["submission_id", "job_id"], pairs
        )
        pairs = ((each.submission_id, each.pk) for each in assessments[::2])
        decisions = copies(
            Decision.objects.get(pk=model.decision_id), ["submission_id", "assessment_id"], pairs
        )
        for submission, assessment in zip(work, assessments, strict=True):
            submission.assessment, submission.state = assessment, "assessed"
        for submission, decision in zip(work[::2], decisions, strict=True):
            submission.decision, submission.state = decision, "released"
            submission.released_at = model.released_at
        changed = ["assessment", "decision", "state", "released_at"]
        Submission.objects.bulk_update(work, changed, batch_size=100)
    copies(
        AuditEntry.objects.filter(action="released").first(),
        ["student_id"],
        ([each.pk] for each in students),
    )

"""schemathesis against the schema that the site serves. CIES_FUZZ_EXAMPLES makes the run longer."""

import json
import os
from contextlib import closing, contextmanager

import pytest
import schemathesis
from django.core import signals
from django.core.files.base import ContentFile
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from django.test import Client
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from cies_app.api.schema import FILE
from cies_app.models import Accommodation, Appraisal, Comment, ScoredComment, UnitMember
from cies_app.services import appeals, uploads
from cies_app.services.assignments import accommodations, deadlines
from cies_app.services.assignments.assignments import Schedule, set_assignment
from cies_app.services.marking import comment_bank, comments
from cies_app.services.people import people
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.services.teaching_evaluation.rounds import open_round
from cies_app.services.tokens import make_token
from scripts import write_openapi
from tests.cies_app.api.caller import address, with_token
from tests.cies_app.classroom import PLAYBACK, assess, decide, person, waiting, with_slides
from tests.cies_app.points import talks
from tests.cies_app.services.teaching_evaluation.rounds import (
    appraise,
    bring_in,
    enrol,
    levels,
    row,
)
from tests.cies_app.tus_client import PIECE_TYPE

EXAMPLES = int(os.environ.get("CIES_FUZZ_EXAMPLES", 4))
HOSTILE = ["a\0b", "\ud800", 10**30, 2**63 - 1, -(2**63) + 1, 1e300, "nan", "1e999", "9" * 30]
HOSTILE += [float("nan"), float("inf"), "9999-12-31T23:59:59-23:59", None, [], {}, "", "²", True]


def test_the_schema_is_that_of_the_endpoints():
    assert json.loads(FILE.read_text()) == write_openapi.schema(), write_openapi.__doc__


@pytest.mark.parametrize("of_the_host", [{}, {"UNAUTHENTICATED_USER": None}])
def test_the_schema_is_public_and_names_its_own_address(settings, of_the_host):
    settings.REST_FRAMEWORK = of_the_host
    served = Client().get(address("schema"), SCRIPT_NAME="/lms").json()
    assert served["servers"] == [{"url": "http://testserver/lms/api/v1"}]


def test_json_that_no_database_could_hold_is_refused(teacher, assessed):
    client, comments_on_it = with_token(teacher), address("comments", assessed)
    bodies = [rf'{{"seconds": 1, "text": "a{broken}"}}' for broken in (r"\u0000", r"\ud800")]
    bodies += [f'{{"seconds": {n}, "text": "a"}}' for n in ("NaN", '"nan"', "1e999", "9" * 5000)]
    bodies += [r'{"\ud800": 1}', "[" * 100_000, "[" * 600 + "]" * 600, b"\xff\xfe\xfd", "null"]
    for body in bodies:
        assert client.post(comments_on_it, body, "application/json").status_code == 400
    assert client.post(comments_on_it, " " * 2**21, "application/json").status_code == 413
    assert client.delete(address("member", assessed.assignment.course, "a\0")).status_code == 404


@pytest.fixture
def keys(unit, teacher, course, student):
    """Real rows for each key in an address. Each call takes the first that it does not miss."""
    UnitMember.objects.filter(user=teacher).update(role="administrator")
    UnitMember.objects.create(unit=unit, user=(expert := person("expert")))
    schedule = Schedule(max_attempts=9)
    assignment = set_assignment(teacher, course, "Pendulums", "", talks.CRITERIA, schedule)
    released, undecided, run = (waiting(assignment, student) for _ in range(3))
    run.practice = True
    run.save()
    with_slides(released)
    talks.judged(undecided, "covered", "unsure")
    assess(run)
    comment = comments.add_comment(teacher, undecided, 1, "Slow.")
    comment.voice = Comment.Voice.READY
    comment.recording.save("comment.m4a", ContentFile(PLAYBACK))
    decide(teacher, released, and_release=True)
    appeal = appeals.appeal(student, released, "I had a cold.")
    accommodations.accommodate(teacher, course, student, ["gesturing"])
    enrol(course, 7)
    (invited,) = people.add_people(teacher, course, "newcomer")
    past = bring_in(teacher, unit, [row()]).round
    rounds = [open_round(teacher, unit, name, [course.key]) for name in ("Autumn", "Spring")]
    evaluations = [each.evaluations.get() for each in rounds]
    for each in evaluations:
        appraise(teacher, each, expert, levels())
    close_round(teacher, rounds[1])
    return {
        "course_id": [course.pk],
        "assignment_id": [assignment.pk],
        "submission_id": [undecided.pk, released.pk, run.pk],
        "upload_id": [uploads.begin(student, student, assignment, 9, {}).pk],
        "person_key": [student.pk, invited.user.pk],
        "accommodation_id": [Accommodation.objects.get().pk],
        "extension_id": [deadlines.extend(teacher, student, assignment, extra_attempts=1).pk],
        "comment_key": [comment.key],
        "point_key": [talks.LENGTH.key],
        "second": [5],
        "scored_id": [ScoredComment.objects.create(assignment=assignment, points=-1).pk],
        "saved_id": [comment_bank.keep(teacher, "Look up.").pk],
        "appeal_id": [appeal.pk],
        "slug": [unit.slug],
        "unit_slug": [unit.slug],
        "round_id": [each.pk for each in (*rounds, past)],
        "evaluation_id": [each.pk for each in evaluations],
        "appraisal_id": [Appraisal.objects.get(evaluation=evaluations[0]).pk],
        "kind": ["csv"],
        # These are keys in a body.
        "student": str(student.pk),
        "marker": str(teacher.pk),
        "teacher": str(expert.pk),
        "markers": [str(teacher.pk)],
        "submissions": [str(undecided.pk)],
        "seen": {"assessment": undecided.assessment_id, "decision": None, "criteria": None},
    }


@contextmanager
def the_site():
    """On one connection, as with Django's test client: the test's rows are in a transaction."""
    handler = WSGIHandler()

    def application(environ, start_response):
        with closing(handler(environ, start_response)) as response:
            return list(response)

    around = (signals.request_started, signals.request_finished)
    for signal in around:
        signal.disconnect(close_old_connections)
    try:
        yield application
    finally:
        for signal in around:
            signal.connect(close_old_connections)


def spoiled(body, draw):
    """With one value, at any depth, replaced by a hostile one."""
    if not (body and isinstance(body, dict | list)):
        return draw(st.sampled_from(HOSTILE))
    place = draw(st.sampled_from(list(body) if isinstance(body, dict) else range(len(body))))
    changed = body.copy()
    changed[place] = spoiled(body[place], draw)
    return changed


def statuses_from(operation, keys, headers):
    statuses, names = set(), [each.name for each in operation.path_parameters]
    cases = operation.as_strategy()
    if operation.body or operation.query:
        cases |= operation.as_strategy(schemathesis.GenerationMode.NEGATIVE)

    def send(case):
        for turn in range(max((len(keys[name]) for name in names), default=1)):
            case.path_parameters = {name: str(keys[name][turn % len(keys[name])]) for name in names}
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            checks = [not_a_server_error, response_schema_conformance]
            case.validate_response(response, checks=checks)
            statuses.add(response.status_code)
            if response.status_code != 404:
                return

    @settings(
        max_examples=EXAMPLES if operation.body or operation.query else 1,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.data())
    def fuzz(case, data):
        is_json = case.media_type == "application/json"
        if is_json and isinstance(case.body, dict):
            case.body = {name: keys.get(name, sent) for name, sent in case.body.items()}
        send(case)
        if is_json and isinstance(case.body, dict):
            case.body = json.dumps(spoiled(case.body, data.draw)).encode()
            send(case)
        elif case.query:
            hostile = data.draw(st.sampled_from(["a\0b", "9" * 30, "nan", "²", "%ED%A0%80"]))
            case.query = {**case.query, data.draw(st.sampled_from(list(case.query))): hostile}
            send(case)

    fuzz()
    return statuses


def test_no_call_by_a_teacher_or_a_student_is_a_server_error(teacher, student, keys, settings):
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"api": None, "upload": None}}
    settings.ALLOWED_HOSTS = ["localhost"]
    schemathesis.serializer.alias(PIECE_TYPE, "application/octet-stream")
    with the_site() as application:
        schema = schemathesis.openapi.from_wsgi(address("schema"), application)
        schema.config.generation.update(with_security_parameters=False)
        operations = [each.ok() for each in schema.get_all_operations()]
        never_reached = {each.label for each in operations}
        for user in (teacher, student):
            headers = {"Authorization": f"Bearer {make_token(user, 'Fuzzing', 1)}"}
            for operation in operations:
                statuses = statuses_from(operation, keys, headers)
                assert 401 not in statuses
                if statuses - {404}:
                    never_reached.discard(operation.label)
    assert never_reached == set()

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cies_app.adapter import Role
from cies_app.models import Appraisal, Assignment
from cies_app.services.assignments import assignments, deadlines
from cies_app.services.enrolment.courses import roster
from cies_app.services.teaching_evaluation.rounds import open_round
from tests.cies_app.api.caller import Caller, address, with_token
from tests.cies_app.classroom import person
from tests.cies_app.i18n.english import english_words


@pytest.mark.parametrize(
    ("criteria", "field"),
    [
        ({"bands": {"charm": {"low": 1}}}, "bands.charm"),
        ({"bands": {"fluency": {}}}, "bands.fluency"),
        ({"advice": {"fluency": {"high": 2, "low": 7}}}, "advice.fluency.high"),
        ({"bands": {"speech_share": {"low": 40}}}, "bands.speech_share"),
        ({"advice": {"text_read": {"low": 0.8}}}, "text"),
        ({"off": ["words_per_minute"]}, "off"),
    ],
)
def test_faulty_criteria_are_refused_in_the_callers_language(teacher, assignment, criteria, field):
    client = with_token(teacher, **{"Accept-Language": "zh-hans"})
    sent = client.patch(
        address("assignment", assignment), {"criteria": criteria}, "application/json"
    )
    ((named, (sentence,)),) = sent.json().items()
    assert (sent.status_code, named) == (400, f"criteria.{field}")
    assert not english_words(sentence)


def test_key_terms_are_those_that_the_page_would_save_again(marker, assignment):
    criteria = {"key_terms": ["mass,  length", "Mass", "?", "WHO", "who"]}
    saved = marker.send("patch", "assignment", assignment, criteria=criteria, status=200)
    assert saved["assignment"]["criteria"]["key_terms"] == ["mass", "length", "WHO", "who"]


def test_an_amendment_keeps_what_a_colleague_saved_meanwhile(teacher, assignment):
    Assignment.objects.update(anonymous=True)
    assignments.amend(teacher, assignment, lambda draft: draft)
    assert Assignment.objects.get().anonymous


def test_no_filter_is_passed_over(marker, assignment, assessed):
    assert list(marker.get("extensions", assignment, student=1, status=400)) == ["student"]
    both = {"filters": {"late": True}, "submissions": [str(assessed.pk)]}
    refusal = marker.post("bulk_summary", assignment, action="confirm", **both, status=400)
    assert "not both" in refusal["detail"]


def test_a_misspelt_field_names_no_rater_for_the_whole_round(head, unit, course):
    round = open_round(head, unit, "Autumn", [course.key])
    body = {"rater": str(head.pk), "group": "expert", "evaluation": []}
    assert list(Caller(head).post("teaching_raters", round, **body, status=400)) == ["evaluation"]
    assert not Appraisal.objects.exists()


def test_somebody_listed_twice_is_added_once(marker, course):
    (added,) = marker.post("people", course, persons=[{"login": "ada"}, {"login": "ADA"}])
    assert (added["login"], len(marker.rows("course_requests", course))) == ("ada", 1)


def test_extensions_add_no_query_to_the_missing_list(marker, teacher, course, assignment):
    counts, assignment.max_attempts = [], 1
    assignment.save()
    for login in ("ada", "bo", "cy"):
        roster().enrol(course, student := person(login), Role.STUDENT)
        deadlines.extend(teacher, student, assignment, extra_attempts=1)
        with CaptureQueriesContext(connection) as queries:
            marker.rows("missing", assignment)
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_a_roster_over_its_limit_is_too_large(marker, course):
    file = ContentFile(b"email\n" * 400_000, "roster.csv")
    assert "2 MB" in marker.upload("roster_preview", course, file=file, status=413)["detail"]

# ruff: noqa: RUF001
from datetime import UTC, datetime

import pytest
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse
from django.utils import translation

from cies_app.i18n.punctuation import listed, run_on
from cies_app.i18n.time_zones import when
from cies_app.services.students.drafting import draft_feedback
from cies_app.services.students.feedback import feedback_on
from grading.criteria import Band, Criteria
from grading.judging.verdict import judge
from grading.stored.assessments import read_assessment
from tests.cies_app import classroom
from tests.cies_app.i18n.english import english_words
from tests.synthetic_features import features

CHINESE_BROWSER = {"accept-language": "zh-CN,zh;q=0.9,en;q=0.8"}


@pytest.fixture(autouse=True)
def language_of_the_last_request_forgotten():
    with translation.override("en"):
        yield


@pytest.fixture
def slow_talk(assignment, student):
    talk = features(words_per_minute=100, speech=[(0, 20), (26, 60)])
    result = judge(talk, Criteria(bands={"words_per_minute": Band(140, 160)}))
    changes = {name: getattr(result, name) for name in ("verdict", "reasons", "checks", "moments")}
    return classroom.assess(classroom.waiting(assignment, student), **changes)


def test_one_stored_assessment_is_read_in_each_language(slow_talk, teacher, student):
    classroom.decide(teacher, slow_talk, reason="Cover it.", and_release=True)
    slow_talk.refresh_from_db()
    english = feedback_on(student, slow_talk)
    with translation.override("zh-hans"):
        chinese = feedback_on(student, slow_talk)
    assert english.reasons[1:] == [*read_assessment(slow_talk.assessment.result).reasons[:-1]]
    # The teacher's own words, though the catalogue happens to hold them.
    assert chinese.reasons[0] == "Cover it."
    assert chinese.reasons[1].startswith("语速为每分钟")
    assert "这里停顿了 6 秒。可以多练习如何过渡到下文。" in [
        each.message for each in chinese.evidence.moments
    ]


def test_feedback_is_drafted_in_the_teachers_language(slow_talk, teacher):
    with translation.override("zh-hans"):
        draft = draft_feedback(teacher, slow_talk).text
    assert "（要求：140 至 160）" in draft
    assert english_words(draft) == []


def test_dates_lists_and_sentences_take_chinese_punctuation():
    time = datetime(2030, 5, 7, 17, 5, tzinfo=UTC)
    assert (listed("abc"), run_on(["A.", "B."]), listed([])) == ("a, b, c", "A. B.", "")
    assert when(time) == "May 7, 2030, 17:05 UTC"
    with translation.override("zh-hans"):
        assert (listed("甲乙丙"), run_on(["甲。", "乙。"])) == ("甲、乙、丙", "甲。乙。")
        assert when(time) == "2030年5月7日 17:05 UTC"


def test_a_short_password_is_refused_in_chinese():
    with translation.override("zh-hans"), pytest.raises(ValidationError, match="至少要有 8 个字符"):
        validate_password("qz7-x")


@pytest.mark.parametrize("signed_in", [False, True])
def test_the_switch_overrules_the_browser_and_returns_to_the_page(student, signed_in):
    client = Client(enforce_csrf_checks=True, headers=CHINESE_BROWSER)
    if signed_in:
        client.force_login(student)
    address = reverse("cies:home" if signed_in else "login") + "?from=here"
    page = client.get(address)
    assert '<html lang="zh-hans"' in page.text
    assert 'name="language" value="en" lang="en">English<' in page.text

    form = {"language": "en", "csrfmiddlewaretoken": page.context["csrf_token"]}
    referer = {"referer": f"http://testserver{address}"}
    answer = client.post(reverse("choose_language"), form, headers=referer)
    assert answer.url == referer["referer"]
    assert answer.cookies["django_language"]["max-age"] > 30 * 24 * 3600
    page = client.get(address)
    assert '<html lang="en"' in page.text
    assert ">简体中文<" in page.text

import pytest
from django.core.exceptions import ValidationError
from django.http import Http404

from cies_app.models import Decision
from cies_app.scheme import Scale, Scheme
from cies_app.services import review
from cies_app.services.release import release_to_student
from tests.cies_app.classroom import assess, decide, signed_in, url
from tests.cies_app.views.desk.marking import (
    CONTENT,
    DELIVERY,
    PROPOSALS,
    SCHEME,
    change,
    give_scheme,
    hidden_fields,
)


def test_the_grade_follows_the_level_and_the_decision_names_its_scheme(teacher, assessed):
    version = give_scheme(assessed.assignment, SCHEME)
    decision = decide(teacher, assessed, "", level=3, rubric={DELIVERY.key: 2}, reason="Clear.")
    assert (decision.grade, decision.level_name, decision.criteria) == ("qualified", "B", version)
    assert decision.assessment.criteria != version
    give_scheme(assessed.assignment, Scheme(Scale(("Fail", "Pass"), 1)))
    decision = Decision.objects.get()
    assert (decision.level_name, decision.rubric_rows) == ("B", [(DELIVERY, 2)])


def test_what_the_scheme_or_the_limits_do_not_allow_is_refused(teacher, assessed):
    with pytest.raises(ValidationError, match="no scale"):
        decide(teacher, assessed, level=0)
    give_scheme(assessed.assignment, SCHEME)
    for given, cause in (
        ({}, "Choose a level"),
        ({"level": 5}, "Choose a level"),
        ({"level": -1}, "Choose a level"),
        ({"level": True}, "Choose a level"),
        ({"level": 4}, "does not give that grade"),
        ({"level": 0, "rubric": {"other": 0}}, "no such row"),
        ({"level": 0, "rubric": {CONTENT.key: 3}}, "no such row"),
        ({"level": 0, "comment": "a" * 10_001}, "at most 10000"),
        ({"level": 0, "reason": "a\0"}, "Null"),
        ({"level": 0, "comment": "\ud800"}, "broken character"),
        ({"level": 0, "how": "blind"}, "after watching"),
    ):
        with pytest.raises(ValidationError, match=cause):
            decide(teacher, assessed, **given)
    assert not Decision.objects.exists()


def test_a_level_chosen_on_an_older_scale_is_not_read_on_the_new_one(teacher, assessed):
    give_scheme(assessed.assignment, SCHEME)
    client, address = signed_in(teacher), url("submission", assess(assessed, levels=PROPOSALS))
    page = client.get(address)
    assert [(each.label, each.chosen) for each in page.context["options"] if each.proposed] == [
        ("D", True)
    ]
    assert [row.chosen and row.chosen.label for row in page.context["rubric"]] == ["Thin", None]
    give_scheme(assessed.assignment, Scheme(Scale(("Fail", "Pass"), 1)))
    typed = {"level": 1, "reason": "Near enough.", "comment": "Keep <b>going</b>."}
    page = client.post(address, hidden_fields(page) | typed)
    assert not Decision.objects.exists()
    assert "scale or the rubric has changed" in page.text
    assert "Keep &lt;b&gt;going" in page.text
    assert not any(each.chosen for each in page.context["options"])
    client.post(address, hidden_fields(page) | typed)
    assert Decision.objects.get().level_name == "Pass"


def test_a_decision_that_is_sent_twice_is_kept_once(teacher, colleague, assessed):
    seen = review.Seen.of(assessed)
    first = review.decide(teacher, assessed, seen, review.Given("unqualified", comment="Slow."))
    assert (
        review.decide(teacher, assessed, seen, review.Given("unqualified", comment="Slow."))
        == first
    )
    for sender, comment in ((teacher, "Other words."), (colleague, "Slow.")):
        with pytest.raises(review.StalePage):
            review.decide(sender, assessed, seen, review.Given("unqualified", comment=comment))
    assert Decision.objects.count() == 1


def test_a_practice_run_is_never_decided(teacher, assessed):
    change(assessed, practice=True)
    with pytest.raises(Http404):
        decide(teacher, assessed)
    with pytest.raises(Http404):
        release_to_student(teacher, assessed, review.Seen.of(assessed))

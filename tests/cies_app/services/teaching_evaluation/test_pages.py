import re
from copy import deepcopy

from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cies_app.adapter import Role
from cies_app.models import Appraisal, Evaluation, IndexVersion, Round
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.services.teaching_evaluation import indices, raters, rating, rounds
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.services.teaching_evaluation.our_index import DEFINITION
from cies_app.standalone.demo import seed
from cies_app.standalone.demo.teaching import add_past_rounds, open_sample_round
from tests.cies_app.classroom import signed_in
from tests.cies_app.services.teaching_evaluation.rounds import (
    HEADER,
    answer,
    appraise,
    levels,
    row,
    sheet,
    url,
)

MARKUP = "<img src=x>"


def test_a_round_runs_from_opening_to_report(head, unit, teacher, course, expert, students):
    admin, form = signed_in(head), {"name": MARKUP, "courses": course.key, "ask_students": "on"}
    round_page = admin.post(url("teaching_new_round", unit.slug), form).url
    assert (
        "Waiting" in admin.post(round_page, {"rater": expert.pk, "group": "peer"}, follow=True).text
    )
    evaluation = Evaluation.objects.get()
    address = url("teaching_form", evaluation)
    assert "1 form" in signed_in(students[0]).get(url("home")).text
    assert "class-results" in signed_in(expert).get(address).text
    assert "class-results" not in signed_in(students[0]).get(address).text
    for level in (0.1, 1.0):
        signed_in(expert).post(address, {**levels(level), "comment": MARKUP})
    for student in students[:5]:
        signed_in(student).post(address, levels(0.5, C3=0.3))
    assert "You have answered" in signed_in(students[0]).post(address, levels(0.1)).text
    assert "Teaching evaluation" not in signed_in(teacher).get(url("home")).text

    assert "never reopens" in admin.get(url("teaching_close", evaluation.round)).text
    assert "0.75" in admin.post(url("teaching_close", evaluation.round), follow=True).text
    report = signed_in(teacher).get(url("teaching_report", evaluation)).text
    for part in (
        "0.75",
        "weighted mean",
        "5 students",
        "1 peer",
        "Teaching method: 0.73",
        "&lt;img",
    ):
        assert part in report
    for part in (MARKUP, "Elif", " style="):
        assert part not in report


def test_a_refused_form_keeps_every_choice(head, expert, evaluation, closed):
    raters.name_rater(head, evaluation.round, str(expert.pk), "expert")
    client, given = signed_in(expert), {**levels(0.3), "comment": "Kept words"}
    page = client.post(url("teaching_form", evaluation), {**given, "B4": ""}).text
    assert len(re.findall(r'value="0.3"[^>]* checked', page)) == 25
    assert 'href="#row-B4"' in page
    closed()
    page = client.post(url("teaching_form", evaluation), given).text
    assert len(re.findall(r'value="0.3"[^>]* checked', page)) == 26
    assert "Kept words" in page
    assert "This round has closed" in page
    assert not Appraisal.objects.get().is_done


def test_charts_and_levels_survive_a_language_with_decimal_commas(
    head, expert, evaluation, closed, settings
):
    settings.LANGUAGES = [*settings.LANGUAGES, ("de", "German")]
    appraise(head, evaluation, expert, levels())
    german = {"headers": {"Accept-Language": "de"}}
    page = signed_in(expert, **german).get(url("teaching_form", evaluation)).text
    assert len(re.findall(r'value="0\.7"[^>]* checked', page)) == 26
    closed()
    page = signed_in(head, **german).get(url("teaching_report", evaluation)).text
    assert "0,70" in page
    assert 'width="66.67%"' in page


def test_an_edit_over_anothers_is_held_back_once_and_kept(head, unit):
    client, address = signed_in(head), url("teaching_index", unit.slug)
    page = client.get(address)
    assert "CIES's own wording" in page.text
    form = {field.name: field.value() for field in page.context["form"]} | {"items_A": "Mine"}
    theirs = deepcopy(DEFINITION)
    theirs[1]["weight"] = 5
    indices.revise_index(head, unit, 1, theirs)
    page = client.post(address, form).text
    for part in ("meanwhile", "Mine", 'name="seen" value="2"'):
        assert part in page
    client.post(address, {**form, "seen": 2})
    assert IndexVersion.objects.get(number=3).questions[0] == "Mine"


def test_past_ratings_come_in_and_go_again(head, unit, course):
    client, address = signed_in(head), url("teaching_past_ratings", unit.slug)
    form = {"name": "Old", "held_on": "2020-01-31", "scale": "levels", "group": "peer"}
    page = client.post(address, {**form, "file": sheet([row(A2=MARKUP)])}).text
    assert "Row 2, column A2: “&lt;img" in page
    assert 'value="2020-01-31"' in page
    page = client.post(address, {**form, "file": sheet([row(), row(role="student")])}, follow=True)
    assert "1 rating came in. 1 was left out" in page.text
    client.post(url("teaching_remove", Round.objects.get()))
    assert not Round.objects.exists()


def test_a_column_that_was_not_read_is_named(head, unit):
    file = sheet([row()], [*HEADER[:-1], "Punctuality"])
    form = {"name": "Old", "held_on": "2020-01-31", "scale": "levels", "group": "peer"}
    address = url("teaching_past_ratings", unit.slug)
    page = signed_in(head).post(address, {**form, "file": file}, follow=True).text
    assert "These columns were not read: Punctuality." in page


def test_queries_do_not_grow_with_courses_raters_or_rounds(head, unit, teacher, expert, students):
    def queries(user, *address):
        client = signed_in(user)
        # A person's first call also opens their rate count.
        client.get(url(*address))
        with CaptureQueriesContext(connection) as made:
            assert client.get(url(*address)).status_code == 200
        return len(made)

    def counts(size):
        courses = [create_course(teacher, unit, f"Course {number}") for number in range(size)]
        for course in courses:
            for student in students[:5]:
                roster().enrol(course, student, Role.STUDENT)
        round = rounds.open_round(head, unit, str(size), [course.key for course in courses])
        for evaluation in round.evaluations.all():
            appraise(head, evaluation, expert, levels(), comment="Good.")
            answer(evaluation, students[:5])
        made = [
            queries(user, name) for user in (expert, students[0]) for name in ("home", "teaching")
        ]
        made += [queries(expert, "teaching_form", evaluation), queries(head, "teaching")]
        made += [queries(head, "teaching_new_round", unit.slug)]
        for name in ("teaching_round", "teaching_close", "api_teaching_evaluations"):
            made += [queries(head, name, round)]
        close_round(head, round)
        made += [queries(head, "teaching_round", round), queries(head, "api_teaching_reports")]
        return [
            *made,
            queries(teacher, "teaching_report", evaluation),
            queries(teacher, "teaching"),
        ]

    assert counts(1) == counts(3)


def test_the_demo_has_synthetic_rounds_and_forms_left_to_try(db):
    seed.seed_demo()
    for _ in range(2):
        add_past_rounds()
        open_sample_round()
    found = Round.objects.order_by("held_on").values_list("synthetic", "method__basis")
    assert list(found) == [(True, "weighted_mean"), (True, "model"), (True, "model"), (True, None)]
    for name in (seed.EXPERT, seed.NEW_STUDENT):
        assert [task.done for task in rating.open_tasks(User.objects.get(username=name))] == [
            False
        ] * 2

"""What each cell says, weights and excusals, hidden names, and the files."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import Assignment, AuditEntry, Excusal, StudentId, Submission
from cies_app.scheme import Scale, Scheme
from cies_app.services.administration.erasure import erase
from cies_app.services.assignments.assignments import Marking, Schedule, set_assignment
from cies_app.services.assignments.consequences import Unconfirmed
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.services.queues.missing import missing_from
from cies_app.services.results.overview import overview_of
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import assess, decide, signed_in, url, waiting
from tests.cies_app.services.gradebook.books import WHO, file, page_words, row_address
from tests.cies_app.services.queue_entries.grades import sheet
from tests.cies_app.services.totals.schemes import DUE, change_scheme, give, numbers
from tests.cies_app.views.desk.marking import change, joined

OUT_OF_20 = Scheme(max_points=Decimal(20))


@pytest.fixture
def ada(course):
    return joined(course, "ada", "Ada Lovelace", Role.STUDENT)


@pytest.fixture
def task(teacher, course):
    def task(title="Talk", scheme=OUT_OF_20, due=DUE, **marking):
        schedule, marking = Schedule(due), Marking(**marking)
        return set_assignment(teacher, course, title, "", None, schedule, scheme, marking)

    return task


@pytest.fixture
def graded(teacher):
    def graded(assignment, student, points, and_release=True):
        give(teacher, made := assess(waiting(assignment, student)), points, and_release=and_release)
        return made

    return graded


def test_each_cell_says_where_its_student_stands(teacher, course, student, ada, task, graded):
    talk, letters = task(), task("Letters", Scheme(Scale(("F", "B"), 1)), None)
    graded(talk, student, "17")
    decide(teacher, assess(waiting(letters, student)), "", True, level=1, reason="As seen.")
    graded(task("Waiting"), student, "3", and_release=False)
    change(task("Draft"), hidden=True)
    assert page_words(teacher, course) == {
        "ada": ["0%", "0 Missing", "Not due", "0 Missing", "Not due"],
        "wei": ["92.5%", "17", "1 B", "Not released", "Not due"],
    }


def test_a_released_grade_stands_beside_a_new_attempt_and_goes_with_a_withdrawal(
    teacher, course, student, task, graded
):
    graded(talk := task(), student, "17")
    graded(talk, student, "4", and_release=False)
    assert page_words(teacher, course)["wei"] == ["85%", "17"]
    Submission.objects.update(withdrawn=True)
    assert page_words(teacher, course)["wei"] == ["0%", "0 Missing"]


def test_a_grade_keeps_its_share_when_the_maximum_changes(teacher, course, student, task, graded):
    graded(talk := task(), student, "17")
    change_scheme(teacher, talk, ["change_points"], max_points=Decimal(25))
    assert page_words(teacher, course)["wei"] == ["85%", "21.25 17/20"]


def test_a_level_is_worth_the_same_whenever_it_was_given(teacher, course, student, ada, task):
    scale, program = Scale(("F", "B", "A"), 1), Caller(teacher)
    talk, valued = task(scheme=Scheme(scale)), replace(scale, values=numbers(0, 85, 95))
    early = assess(waiting(talk, student))
    decision = decide(teacher, early, "", True, level=1, reason="As seen.")
    with pytest.raises(Unconfirmed, match="1 released grade keeps its level"):
        change_scheme(teacher, talk, scale=valued)
    change_scheme(teacher, talk, ["change_points"], scale=valued)
    assert overview_of(teacher, course).whole.median_percent == 85
    decide(teacher, assess(waiting(talk, ada)), "", True, level=1, reason="As seen.")
    assert page_words(teacher, course) == {login: ["85%", "85 B"] for login in ("ada", "wei")}
    assert [row["Points"] for row in sheet(teacher, "assignment_gradebook", talk)] == ["85", "85"]
    told = program.get("desk", early)["decision"]
    assert (told["id"], told["score"], told["max_score"]) == (decision.pk, 85, 100)

    change_scheme(teacher, talk, ["change_points"], scale=None, max_points=Decimal(20))
    assert page_words(teacher, course) == {login: ["85%", "17 B"] for login in ("ada", "wei")}


def test_nobody_who_is_excused_is_listed_as_missing(teacher, course, student, ada, task):
    talk, secret = task(), task(anonymous=True)
    for each in (talk, secret):
        Caller(teacher).send("put", "excusal", each, ada, status=204)
    assert [row.student for row in missing_from(teacher, talk).rows] == [student]
    states = [row["State"] for row in sheet(teacher, "assignment_gradebook", talk)]
    assert states == ["Excused", "Not handed in"]
    # A count that fell would show that the nameless work is not hers.
    assert missing_from(teacher, secret).page.paginator.count == 2


def test_a_total_that_lies_on_a_half_goes_up(teacher, course, student, task, graded):
    """It is exactly 50.025, which thirds that were rounded first would miss."""
    for most, points in (("3", "1"), ("3", "1"), ("3", "1"), ("1", "1")):
        graded(task(scheme=Scheme(max_points=Decimal(most))), student, points)
    *thirds, whole = Assignment.objects.order_by("created_at")
    for assignment in thirds:
        change(assignment, weight=Decimal("499.75"))
    change(whole, weight=Decimal("500.75"))
    assert page_words(teacher, course)["wei"][0] == "50.03%"


def test_work_that_retention_may_have_deleted_is_not_called_missing(teacher, course, student, task):
    talk = task()
    change(course.unit, work_days=365)
    assert page_words(teacher, course)["wei"] == ["0%", "0 Missing"]
    change(talk, created_at=timezone.now() - timedelta(days=366))
    assert page_words(teacher, course)["wei"] == ["None yet", "No record"]


def test_nothing_tells_whose_nameless_work_is_being_marked(
    teacher, course, student, ada, task, graded
):
    secret, program = task(anonymous=True), Caller(teacher)

    def all_that_is_shown():
        files = [file(teacher, course, name) for name in ("csv", "moodle", "canvas")]
        return page_words(teacher, course), program.get("grades", course), files

    made = graded(secret, student, "12", and_release=False)
    as_weis = all_that_is_shown()
    assert as_weis[0] == {login: ["None yet", "Names hidden"] for login in ("ada", "wei")}
    Submission.objects.update(student=ada)
    assert all_that_is_shown() == as_weis

    give(teacher, made, "12", and_release=True)
    assert page_words(teacher, course) == {"ada": ["60%", "12"], "wei": ["0%", "0 Missing"]}
    for address in (url("grades", course), row_address(course, ada)):
        assert str(made.pk) not in signed_in(teacher).get(address).text


@pytest.mark.parametrize("typed", ["", "heavy", "-1", "1001", "1.234", "NaN", "1e3"])
def test_a_bad_weight_saves_nothing_and_keeps_what_was_typed(teacher, course, task, typed):
    good, bad = task(), task("Other")
    page = signed_in(teacher).post(url("grades", course), {good.pk: "37%", bad.pk: typed})
    assert list(page.context["form"].errors) == [str(bad.pk)]
    assert 'value="37%"' in page.text
    assert {each.weight for each in Assignment.objects.all()} == {1}


@pytest.mark.parametrize("sent", [None, -1, 1000.01, 0.001, True, "heavy"])
def test_rest_refuses_a_bad_weight(teacher, task, sent):
    assert "weight" in str(Caller(teacher).send("put", "weight", task(), weight=sent, status=400))


def test_an_old_page_changes_only_the_weight_that_was_typed(teacher, course, task):
    mine, theirs = task(), task("Other")
    Caller(teacher).send("put", "weight", theirs, weight=5, status=204)
    task("Set since")
    as_drawn = {f"initial-{mine.pk}": "1", f"initial-{theirs.pk}": "1", theirs.pk: "1"}
    signed_in(teacher).post(url("grades", course), as_drawn | {mine.pk: "2,5"})
    weights = dict(Assignment.objects.values_list("title", "weight"))
    assert weights == {"Talk": Decimal("2.5"), "Other": 5, "Set since": 1}
    assert AuditEntry.objects.filter(action="changed_weight").count() == 2


def test_an_excusal_reaches_the_total_and_the_student_and_can_be_undone(
    teacher, head, course, student, task, graded
):
    graded(task(), student, "16")
    missed, client, own = task("Missed"), signed_in(teacher), signed_in(student)
    assert "Overdue" in own.get(url("home")).text
    for _ in range(2):
        client.post(row_address(course, student), {"excuse": missed.pk})
    assert page_words(teacher, course)["wei"] == ["80%", "16", "Excused"]
    assert "Missed" not in own.get(url("home")).text
    assert "You need not hand this in." in own.get(url("course", course)).text

    client.post(row_address(course, student), {"count": missed.pk})
    assert page_words(teacher, course)["wei"] == ["40%", "16", "0 Missing"]
    logged = AuditEntry.objects.filter(action__contains="excus", student=student).order_by("pk")
    assert [each.action for each in logged] == ["excused", "withdrew_excusal"]

    client.post(row_address(course, student), {"excuse": missed.pk})
    erase(head, course.unit, student)
    assert not Excusal.objects.exists()


def test_a_student_or_another_course_reaches_none_of_it(teacher, course, student, task):
    talk, own = task(), signed_in(student)
    for address in (
        url("grades", course),
        url("grades_file", course),
        row_address(course, student),
    ):
        assert own.get(address).status_code == 404
    assert own.post(row_address(course, student), {"excuse": talk.pk}).status_code == 404
    elsewhere = set_assignment(teacher, create_course(teacher, course.unit, "Poetry"), "Sonnet")
    sent = signed_in(teacher).post(row_address(course, student), {"excuse": elsewhere.pk})
    assert (sent.status_code, Excusal.objects.count()) == (404, 0)


@pytest.mark.parametrize(("kind", "guard"), [("csv", "'"), ("xlsx", "")])
def test_the_sheet_has_addresses_ids_and_notes_and_keeps_text_text(
    teacher, course, student, ada, task, graded, kind, guard
):
    change(student, email="wei@school.test", first_name="=Wei")
    StudentId.objects.create(course=course, student=student, value="007")
    for title in ("+Talk", "+Talk"):
        talk = task(title)
    graded(talk, student, "17.5"), graded(talk, ada, "9")
    roster().withdraw(course, ada)
    header, *rows = (
        [str(c or "") if c != 0 else "0" for c in r] for r in file(teacher, course, kind)
    )
    title = f"{guard}+Talk (out of 20, weight 1)"
    assert header[WHO:] == [title, f"{title} #2", "Total in percent", "Notes"]
    who = [f"{guard}=Wei Zhang", "wei", "wei@school.test", "007"]
    assert rows == [
        [*who, "0", "17.5", "43.75", f"{guard}+Talk (Missing)"],
        ["Ada Lovelace", "ada", "", "", "", "9", "", "Left the course"],
    ]


def test_moodles_file_has_no_empty_cell_and_no_student_who_left(
    teacher, course, student, ada, task, graded
):
    change(student, email="wei@school.test")
    StudentId.objects.create(course=course, student=ada, value="007")
    graded(talk := task(scheme=Scheme(max_points=Decimal(150)), due=None), student, "140")
    graded(talk, leaver := joined(course, "cy", role=Role.STUDENT), "1")
    roster().withdraw(course, leaver)
    task("Nothing yet", due=None)
    assert file(teacher, course, "moodle") == [
        ["Email address", "ID number", "Username", "Talk"],
        ["ada", "007", "ada", "-"],
        ["wei@school.test", "wei", "wei", "93.33"],
    ]


def test_canvass_file_avoids_what_canvas_would_misread_in_any_language(
    teacher, course, student, task, graded
):
    joined(course, "wei2", "Wei Zhang", Role.STUDENT)
    joined(course, "odd", "Points Possible", Role.STUDENT)
    for title in ("My Final Grade", "Section"):
        graded(task(title, due=None), student, "17.5")
    assert file(teacher, course, "canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "My Final grade", "Section #2"],
        ["Points Possible", "", "", "", "", "20", "20"],
        ["Points possible", "", "", "odd", "", "", ""],
        ["Wei Zhang (wei)", "", "", "wei", "", "17.5", "17.5"],
        ["Wei Zhang (wei2)", "", "", "wei2", "", "", ""],
    ]
    in_chinese = signed_in(teacher, headers={"Accept-Language": "zh-hans"})
    sent = in_chinese.get(url("grades_file", course), {"as": "canvas"}).getvalue()
    assert sent == Caller(teacher).get("canvas_file", course)

"""An overruled marker's timed comments reach the student only if the moderator chooses them."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from cies_app.models import AuditEntry, Comment
from cies_app.services.marking.comments import add_comment, comments_on, edit_comment
from cies_app.services.queues import batches
from cies_app.services.release import release_to_student
from cies_app.services.review import Seen
from tests.accessibility import PHONE, faults_of
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import decide, signed_in, url
from tests.cies_app.views.desk.marking import change, fresh, hidden_fields, joined, mark

HARSH, KIND = "This deserves to fail.", "A <b>clear</b> example."


@pytest.fixture
def moderator(course):
    return joined(course, "lind", "Maja Lind")


@pytest.fixture
def disputed(teacher, colleague, twice_marked):
    add_comment(teacher, twice_marked, 3, HARSH)
    mark(teacher, twice_marked)
    add_comment(colleague, twice_marked, 5, KIND)
    mark(colleague, twice_marked, "qualified", reason="Clear.")
    return twice_marked


def read_by(student, submission):
    return [each.text for each in comments_on(student, submission)]


def key_of(text):
    return str(Comment.objects.get(text=text).key)


def test_unchosen_comments_stay_out_of_the_page_rest_and_the_export(moderator, student, disputed):
    add_comment(moderator, disputed, 7, "Well argued.")
    decide(moderator, disputed, "qualified", True, reason="Clear.")
    client = signed_in(student)
    archive = zipfile.ZipFile(io.BytesIO(client.post(url("my_data")).getvalue()))
    for told in (
        client.get(url("submission", disputed)).text,
        str(Caller(student).get("feedback", disputed)),
        str([archive.read(name) for name in archive.namelist()]),
    ):
        assert "Well argued." in told
        assert HARSH not in told


def test_a_release_in_bulk_and_later_ones_keep_to_the_choice(teacher, moderator, student, disputed):
    marker = Caller(moderator)
    seen = marker.get("desk", disputed)["seen"]
    given = {"grade": "qualified", "reason": "Clear.", "comments": {key_of(KIND): True}}
    marker.post("decisions", disputed, seen=seen, **given)
    add_comment(teacher, disputed, 8, "I still say it fails.")
    batches.release(teacher, disputed.assignment, {disputed.pk: Seen.of(fresh(disputed))})
    assert read_by(student, disputed) == [KIND]
    add_comment(moderator, disputed, 9, "See me.")
    release_to_student(moderator, disputed, Seen.of(fresh(disputed)))
    assert read_by(student, disputed) == [KIND, "See me."]
    seen = marker.get("desk", disputed)["seen"]
    marker.post("release", disputed, seen=seen, comments={"no key": True}, status=400)
    marker.post("release", disputed, seen=seen, comments={key_of(HARSH): True}, status=200)
    assert read_by(student, disputed) == [HARSH, KIND, "See me."]


def test_a_chosen_comment_that_its_marker_rewrites_must_be_chosen_again(
    colleague, moderator, student, disputed
):
    client, address = signed_in(moderator), url("submission", disputed)
    ticked = dict.fromkeys(("offered_comment", "chosen_comment"), key_of(KIND))
    sent = hidden_fields(client.get(address)) | ticked | {"grade": "qualified"}
    refused = client.post(address, sent)
    assert [each.approved for each in refused.context["comments_to_choose"]] == [False, True]
    assert not Comment.objects.filter(approved=True).exists()
    client.post(address, sent | {"reason": "Clear."})
    assert Comment.objects.get(approved=True).text == KIND
    edit_comment(colleague, disputed, key_of(KIND), 5, "My colleague was wrong.")
    release_to_student(moderator, disputed, Seen.of(fresh(disputed)))
    assert read_by(student, disputed) == []


def test_markers_who_agree_send_all_their_comments(teacher, colleague, student, twice_marked):
    add_comment(teacher, twice_marked, 3, HARSH)
    mark(teacher, twice_marked)
    mark(colleague, twice_marked)
    release_to_student(teacher, twice_marked, Seen.of(twice_marked))
    assert read_by(student, twice_marked) == [HARSH]


def test_ending_double_marking_sends_no_marker_s_comments_unasked(
    teacher, colleague, student, twice_marked
):
    add_comment(teacher, twice_marked, 3, HARSH)
    mark(teacher, twice_marked)
    change(twice_marked.assignment, double_marking=False)
    decide(colleague, twice_marked, "qualified", True, reason="Clear.")
    assert read_by(student, twice_marked) == []


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_the_moderator_ticks_the_comments_that_go_out(visit, moderator, student, disputed):
    page = visit(moderator, url("submission", disputed))
    expect(page.get_by_text("go out only if you tick them")).to_be_in_viewport()
    page.set_viewport_size(PHONE)
    assert page.get_by_role("checkbox", name=KIND).count() == 1
    page.get_by_role("checkbox", name=KIND).check()
    assert faults_of(page) == []
    page.get_by_role("radio", name="Override").check()
    page.get_by_label("Reason").fill("Clear.")
    page.get_by_role("button", name="Save and release").dblclick()
    expect(page.get_by_text("The grade is released.")).to_be_visible()
    expect(page.get_by_text("kept from the student")).to_be_visible()
    told = visit(student, url("submission", disputed)).locator("main").text_content()
    assert KIND in told
    assert HARSH not in told


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_showing_names_in_mid_marking_is_confirmed_first(visit, teacher, assessed):
    assignment = change(assessed.assignment, anonymous=True)
    page = visit(teacher, url("edit_assignment", assignment))
    page.get_by_role("heading", name="Marking", exact=True).click()
    page.get_by_label("Hide names from markers").uncheck()
    for _unconfirmed in range(2):
        with page.expect_navigation():
            page.get_by_role("button", name="Save assignment").first.click()
        assert change(assignment).anonymous
    page.get_by_label("Show the names").check()
    page.get_by_role("button", name="Save assignment").first.click()
    expect(page.get_by_text("The assignment is saved.")).to_be_visible()
    assert not change(assignment).anonymous
    assert AuditEntry.objects.filter(action="revealed_names").count() == 1


def test_rest_shows_names_unasked_only_once_all_is_released(teacher, assessed):
    assignment, marker = change(assessed.assignment, anonymous=True), Caller(teacher)
    shown = {"marking": {"anonymous": False}}
    marker.send("patch", "assignment", assignment, **shown, status=409)
    marker.send("patch", "assignment", assignment, **shown, confirm=["drop_marks"], status=409)
    marker.send("patch", "assignment", assignment, **shown, confirm=["show_names"], status=200)
    change(assignment, anonymous=True)
    decide(teacher, assessed, and_release=True)
    marker.send("patch", "assignment", assignment, **shown, status=200)

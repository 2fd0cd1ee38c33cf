from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier
from uuid import uuid4

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.http import Http404
from django.utils import timezone

from cies_app.models import AuditEntry, Decision, Mark, Submission, Visit
from cies_app.services import review
from cies_app.services.double_marking import give_mark
from cies_app.services.marking import comments, presence
from cies_app.services.marking.history import history_of
from cies_app.services.queues import batches, bulk, markers
from cies_app.services.queues.selection import Selection
from cies_app.services.review import Seen
from grading.assessment import ProposedLevel
from tests.cies_app.classroom import assess, decide, signed_in, url
from tests.cies_app.views.desk.marking import (
    CONTENT,
    DELIVERY,
    PROPOSALS,
    SCALE,
    SCHEME,
    change,
    fresh,
    give_scheme,
    handed_in,
    hidden_fields,
    joined,
    mark,
)


def test_neither_marker_sees_the_others_work_until_both_have_marked(
    teacher, colleague, twice_marked
):
    secrets = ("A timed secret", "A deleted secret", "A secret reason", "Secret feedback")
    comments.add_comment(teacher, twice_marked, 3, secrets[0])
    deleted = comments.add_comment(teacher, twice_marked, 4, secrets[1])
    comments.delete_comment(teacher, twice_marked, deleted.key)
    client, address = signed_in(colleague), url("submission", twice_marked)
    assert mark(teacher, twice_marked, "qualified", reason=secrets[2], comment=secrets[3]) is None
    page = client.get(address)
    assert not any(secret in page.text for secret in (*secrets, "Ngozi", "badge qualified"))
    with pytest.raises(ValidationError, match="two independent marks"):
        decide(colleague, twice_marked)

    page = client.post(address, hidden_fields(page) | {"grade": "unqualified"}, follow=True)
    assert all(secret in page.text for secret in (*secrets, "a teacher must moderate"))
    assert not Decision.objects.exists()
    with pytest.raises(review.StalePage, match="neither can be changed"):
        mark(colleague, twice_marked, "qualified", reason="Since they say so.")
    client.post(address, hidden_fields(page) | {"grade": "unqualified"})
    assert (Decision.objects.get().settled, Mark.objects.count()) == ("moderated", 2)


def test_marks_that_agree_become_the_decision(teacher, colleague, twice_marked):
    change(twice_marked, blind=True)
    mark(teacher, twice_marked)
    for _ in range(2):
        assert mark(teacher, twice_marked, "qualified", comment="Well paced.") is None
    before = fresh(twice_marked)
    decision = mark(colleague, twice_marked, "qualified", comment="Good slides.")
    assert mark(colleague, before, "qualified", comment="Good slides.") == decision
    assert (decision.settled, decision.how, Mark.objects.count()) == ("agreed", "blind", 3)
    assert decision.teacher_name == "Ngozi Okafor, Samir Haddad"
    assert decision.comment == "Well paced.\n\nGood slides."
    assert fresh(twice_marked).state == "decided"


def test_a_difference_in_the_rubric_is_moderated_from_the_common_ground(
    teacher, colleague, twice_marked
):
    give_scheme(twice_marked.assignment, SCHEME)
    mark(teacher, twice_marked, level=1, rubric={CONTENT.key: 1, DELIVERY.key: 0})
    assert mark(colleague, twice_marked, level=1, rubric={CONTENT.key: 1, DELIVERY.key: 1}) is None
    shown = signed_in(teacher).get(url("submission", twice_marked)).context
    assert [each.label for each in shown["options"] if each.chosen] == ["D"]
    assert [row.chosen and row.chosen.label for row in shown["rubric"]] == ["Sound", None]


def test_a_third_teacher_does_not_take_an_assigned_markers_place(
    teacher, colleague, course, twice_marked
):
    markers.assign(teacher, twice_marked.assignment, [twice_marked.pk], teacher, colleague)
    with pytest.raises(ValidationError, match="two markers already"):
        mark(joined(course, "third"), twice_marked)


@pytest.mark.parametrize("double", [False, True])
def test_work_is_shared_evenly(teacher, colleague, course, assignment, double):
    decided, *others = (handed_in(assignment, f"s{number}") for number in range(8))
    decide(teacher, decided)
    team = [teacher, colleague, joined(course, "third")]
    change(assignment, double_marking=double)
    keys = [each.pk for each in (decided, *others)]
    assert markers.share_evenly(teacher, assignment, keys, [*team, teacher]) == 7
    pairs = list(Submission.objects.exclude(marker=None).values_list("marker", "second_marker"))
    loads = Counter(key for pair in pairs for key in pair if key)
    assert sorted(loads.values()) == ([4, 5, 5] if double else [2, 2, 3])
    assert all(first != second for first, second in pairs)


def test_only_the_courses_teachers_assign_and_are_assigned(teacher, colleague, student, assessed):
    assignment, keys = assessed.assignment, [assessed.pk]
    with pytest.raises(Http404):
        markers.assign(student, assignment, keys, teacher)
    for pair, cause in (((student,), "Only a teacher"), ((teacher, colleague), "second marker")):
        with pytest.raises(ValidationError, match=cause):
            markers.assign(teacher, assignment, keys, *pair)
    with pytest.raises(ValidationError, match="at most 500"):
        markers.assign(teacher, assignment, [uuid4() for _ in range(501)], teacher)
    assert [markers.assign(teacher, assignment, keys, colleague) for _ in range(2)] == [1, 0]
    assert "Assigned to Samir Haddad" in signed_in(teacher).get(url("submission", assessed)).text


def test_the_history_holds_every_step_newest_first(teacher, colleague, assessed):
    markers.assign(teacher, assessed.assignment, [assessed.pk], colleague)
    comment = comments.add_comment(colleague, assessed, 1, "First wording.")
    decide(colleague, assessed, and_release=True)
    comments.edit_comment(colleague, assessed, comment.key, 1, "Second wording.")
    decide(teacher, assessed, "qualified", reason="On appeal.", and_release=True)
    steps = history_of(teacher, assessed)
    assert [getattr(step.row, "kind", step.kind) for step in reversed(steps)] == [
        *("assessment", "assigned", "comment", "decision", "released"),
        *("comment_edited", "decision", "released"),
    ]
    assert "First wording." in signed_in(teacher).get(url("submission", assessed)).text


def test_hidden_names_stay_off_the_desk(teacher, assessed):
    change(assessed.assignment, anonymous=True, due_at=timezone.now() - timedelta(days=1))
    client, address = signed_in(teacher), url("submission", assessed)
    form = hidden_fields(client.get(address)) | {"grade": "unqualified"}
    page = client.post(address, form, follow=True).text
    assert "Late" in page
    for trace in ("Wei", "Zhang", "talk.mp4", "student="):
        assert trace not in page


def test_colleagues_see_who_has_a_submission_open(teacher, colleague, assessed):
    theirs, mine = signed_in(colleague), signed_in(teacher)
    theirs.get(url("submission", assessed))
    assert "Also open: Samir Haddad" in mine.get(url("submission", assessed)).text
    assert presence.open_by(teacher, assessed.assignment) == {assessed.pk: ["Samir Haddad"]}
    theirs.post(url("presence", assessed), {"leaving": ""})
    assert mine.post(url("presence", assessed)).json()["also_open"] == ""
    assert presence.open_by(colleague, assessed.assignment)
    Visit.objects.update(open_until=timezone.now())
    assert not presence.open_by(colleague, assessed.assignment)


def test_one_sitting_is_logged_once_and_a_fetched_video_is_not_watched(teacher, student, assessed):
    def look(user, **news):
        client = signed_in(user)
        for start in range(2):
            client.get(url("submission", assessed))
            list(client.get(url("video", assessed), headers={"Range": f"bytes={start}-9"}))
            client.post(url("presence", assessed), news)
        actions = Counter(AuditEntry.objects.values_list("action", flat=True))
        return [actions[each] for each in ("viewed_desk", "fetched_video", "viewed_video")]

    assert look(student, playing="") == [0, 0, 0]
    assert look(teacher) == [1, 1, 0]
    assert look(teacher, playing="") == [1, 1, 1]
    Visit.objects.update(video_logged_at=timezone.now() - presence.SITTING)
    assert look(teacher, playing="") == [1, 1, 2]


def test_bulk_confirmation_leaves_what_needs_a_teacher(teacher, assignment, student):
    plain, blind, doubtful, unusable, rescored, decided = rows = [
        handed_in(assignment, f"s{number}") for number in range(6)
    ]
    change(blind, blind=True, look_closely=True)
    change(doubtful, look_closely=True)
    assess(unusable, verdict="cannot_assess")
    seen = {each.pk: Seen.of(each) for each in rows}
    assess(rescored, verdict="qualified")
    decide(teacher, decided)
    with pytest.raises(Http404):
        bulk.confirm(student, assignment, seen)
    outcome = bulk.confirm(teacher, assignment, seen)
    assert (outcome.done, fresh(plain).decision.how) == ([plain], "bulk")
    causes = ("hidden", "close look", "no proposed grade", "scored again", "decision already")
    assert [row for row, _ in outcome.skipped] == rows[1:]
    assert all(cause in said for cause, (_, said) in zip(causes, outcome.skipped, strict=True))

    seen[plain.pk] = Seen.of(fresh(plain))
    assert bulk.release(teacher, assignment, seen).done == [plain]
    assert list(Submission.objects.filter(state="released")) == [plain]


def test_bulk_confirmation_on_a_scale_needs_a_proposed_level(teacher, assignment):
    give_scheme(assignment, SCHEME)
    rows = [handed_in(assignment, "a", levels=PROPOSALS), handed_in(assignment, "b")]
    outcome = bulk.confirm(teacher, assignment, {each.pk: Seen.of(each) for each in rows})
    ((skipped, cause),) = outcome.skipped
    untied = [f"“{row.title}” is not tied to anything." for row in SCHEME.rubric]
    assert (skipped, cause) == (rows[1], " ".join(["It has no proposed level.", *untied]))
    assert (Decision.objects.get().level_name, Decision.objects.get().rubric) == ("D", {})


@pytest.mark.django_db(transaction=True)
def test_two_teachers_who_save_at_the_same_moment_make_one_decision(teacher, colleague, assignment):
    def together(act, submission):
        start, seen = Barrier(2), Seen.of(submission)

        def save(user):
            own = fresh(submission)
            start.wait()
            try:
                return type(act(user, own, seen, review.Given("unqualified")))
            except review.StalePage:
                return review.StalePage
            finally:
                connection.close()

        with ThreadPoolExecutor(2) as threads:
            return set(threads.map(save, (teacher, colleague)))

    assert together(review.decide, handed_in(assignment, "a")) == {Decision, review.StalePage}
    change(assignment, double_marking=True)
    assert together(give_mark, handed_in(assignment, "b")) == {Decision, type(None)}
    assert Decision.objects.count() == 2


def test_the_desk_asks_who_teaches_once(teacher, assessed, django_assert_max_num_queries):
    client = signed_in(teacher)
    client.get(url("submission", assessed))
    with django_assert_max_num_queries(35):
        assert client.get(url("submission", assessed)).status_code == 200


def test_a_grade_confirmed_in_bulk_is_released_in_bulk_only_while_it_holds(teacher, assignment):
    give_scheme(assignment, SCHEME)
    rows = [handed_in(assignment, login, levels=PROPOSALS) for login in "abc"]
    bulk.confirm(teacher, assignment, {each.pk: Seen.of(each) for each in rows})
    give_scheme(assignment, SCHEME)
    same, moved, _ = rows
    assess(same, levels=PROPOSALS)
    assess(moved, levels={SCALE.key: ProposedLevel(0, (0.9, 0.1, 0, 0, 0))})
    assert [row for row, _ in batches.to_release(teacher, assignment, Selection()).left_out] == [
        moved
    ]
    outcome = bulk.release(teacher, assignment, {each.pk: Seen.of(fresh(each)) for each in rows})
    assert outcome.done == [same]
    assert "being scored again" in outcome.skipped[1][1]

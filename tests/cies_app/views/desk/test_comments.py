from uuid import uuid4

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.http import Http404
from django.test.utils import CaptureQueriesContext

from cies_app.models import Comment
from cies_app.services import review
from cies_app.services.marking import comment_bank, comments
from cies_app.services.release import release_to_student
from tests.cies_app.classroom import decide, signed_in, url
from tests.cies_app.views.desk.marking import change, handed_in


def test_a_student_reads_comments_only_once_they_are_released(teacher, student, assessed):
    def readable():
        return [each.text for each in comments.comments_on(student, assessed)]

    comments.add_comment(teacher, assessed, 5, "Before.")
    decide(teacher, assessed)
    assert readable() == []
    release_to_student(teacher, assessed, review.Seen.of(assessed))
    comments.add_comment(teacher, assessed, 2, "After.")
    assert readable() == ["Before."]
    assert "Release new comments" in signed_in(teacher).get(url("submission", assessed)).text
    release_to_student(teacher, assessed, review.Seen.of(assessed))
    assert readable() == ["After.", "Before."]


def test_only_its_author_changes_a_comment(teacher, colleague, student, assessed):
    key = comments.add_comment(teacher, assessed, 5, "Mine.").key
    for other in (colleague, student):
        with pytest.raises(Http404):
            comments.add_comment(other, assessed, 5, "Theirs.", key)
    comments.delete_comment(colleague, assessed, key)
    assert Comment.objects.get().text == "Mine."


def test_comments_and_the_bank_have_limits(teacher, assessed, monkeypatch):
    for seconds, text in ((float("nan"), "a"), (-1, "a"), (99, "a"), (1, " "), (1, "a" * 2001)):
        with pytest.raises(ValidationError):
            comments.add_comment(teacher, assessed, seconds, text)
    monkeypatch.setattr(comments, "MAX_ON_ONE_SUBMISSION", 1)
    monkeypatch.setattr(comment_bank, "MAX_SAVED", 1)
    assert comments.add_comment(teacher, assessed, 20.4, "At the very end.").seconds == 20
    assert comment_bank.keep(teacher, "One.") == comment_bank.keep(teacher, "One.")
    with pytest.raises(ValidationError, match="at most 1"):
        comments.add_comment(teacher, assessed, 1, "Another.")
    with pytest.raises(ValidationError, match="at most 1"):
        comment_bank.keep(teacher, "Two.")


def test_comments_work_as_plain_forms(teacher, colleague, assessed):
    client, address = signed_in(teacher), url("save_comment", assessed)
    form = {"key": uuid4(), "seconds": "soon", "text": "Say <b>why</b>."}
    refused = client.post(address, form).text
    assert "such as 1:05" in refused
    assert "Say &lt;b&gt;why&lt;/b&gt;.</textarea>" in refused
    for _ in range(2):
        page = client.post(address, form | {"seconds": "0:12"}, follow=True).text
    assert list(Comment.objects.values_list("seconds", "text")) == [(12, "Say <b>why</b>.")]
    assert "lane-comments" in page
    assert "<b>why" not in page
    refused = client.post(address, form | {"seconds": "9:00", "text": "Reworded."}).text
    assert "outside the recording" in refused
    assert refused.count("Reworded.</textarea>") == 1

    client.post(url("comment_bank", assessed), {"text": "Name your source."})
    (saved,) = comment_bank.bank_of(teacher)
    page = signed_in(colleague).post(
        url("comment_bank", assessed), {"discard": saved.pk}, follow=True
    )
    assert saved.text not in page.text
    assert comment_bank.bank_of(teacher) == [saved]
    client.post(url("delete_comment", assessed), form)
    client.post(address, {"key": uuid4(), "seconds": "0:03", "text": "", "saved": saved.text})
    assert Comment.objects.get().text == "Name your source."


def test_the_desk_makes_a_fixed_number_of_queries(teacher, colleague, assessed):
    client = signed_in(teacher)

    def count():
        with CaptureQueriesContext(connection) as queries:
            client.get(url("submission", assessed))
        return len(queries)

    def grow(number):
        handed_in(assessed.assignment, f"s{number}")
        comments.add_comment(colleague, assessed, number, "A remark.")
        comment_bank.keep(teacher, f"Sentence {number}.")
        decide(colleague, assessed)

    grow(0)
    count()
    with_one = count()
    for number in range(1, 4):
        grow(number)
    assert count() == with_one


def test_a_deleted_recording_is_said_to_be_deleted(teacher, assessed):
    change(assessed, original="", playback="", poster="")
    page = signed_in(teacher).get(url("submission", assessed)).text
    assert "deleted at the end of its retention period" in page
    assert "<video" not in page

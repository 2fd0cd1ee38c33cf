import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.http import Http404
from django.utils import timezone

from cies_app.models import Assignment, Submission, TeachingUnit, Upload
from cies_app.services import hand_in, practice, uploads
from cies_app.services.assignments.deadlines import terms_for
from cies_app.services.students.attempts import attempts_at
from tests.cies_app.classroom import TOO_SLOW, assess, fail, signed_in, url
from tests.cies_app.services.students.talks import analysed, practice_run
from tests.cies_app.tus_client import Tus

pytestmark = pytest.mark.usefixtures("unscreened")


def practising(student, assignment):
    tus = Tus(student, assignment)
    tus.endpoint = url("new_practice_upload", assignment)
    return tus


def kinds():
    return list(Submission.objects.order_by("handed_in_at").values_list("practice", "attempt"))


def test_the_same_file_is_a_run_at_one_address_and_a_hand_in_at_the_other(student, assignment):
    for tus in (practising(student, assignment), Tus(student, assignment)) * 2:
        assert tus.hand_in(b"one file", practice="1")["CIES-Receipt"]
    for name in ("assignment", "practice"):
        file = SimpleUploadedFile("talk.mp4", b"another file")
        signed_in(student).post(url(name, assignment), {"recording": file})
    assert kinds() == [(True, 1), (False, 1), (False, 2), (True, 2)]


@pytest.mark.parametrize("begun_as_practice", [True, False])
def test_an_unfinished_upload_never_goes_on_as_the_other_kind(
    student, assignment, begun_as_practice
):
    clients = [Tus(student, assignment), practising(student, assignment)]
    begun, other = clients[begun_as_practice], clients[not begun_as_practice]
    begun.create(8, fingerprint="same", filename="half.mp4")
    begun.patch(0, b"half")
    pages = [signed_in(student).get(url(name, assignment)) for name in ("assignment", "practice")]
    assert ["half.mp4" in page.text for page in pages] == [not begun_as_practice, begun_as_practice]
    assert other.create(8, fingerprint="same")["Upload-Offset"] == "0"
    other.patch(0, b"halfdone")
    assert begun.create(8, fingerprint="same")["Upload-Offset"] == "4"
    begun.patch(4, b"done")
    assert kinds() == [(not begun_as_practice, 1), (begun_as_practice, 1)]


def test_a_run_is_no_attempt_and_is_open_after_the_cut_off(student, course, assignment):
    Assignment.objects.update(max_attempts=1, closes_at=timezone.now() - timedelta(days=1))
    assignment.refresh_from_db()
    practising(student, assignment).hand_in(b"a run")
    assess(Submission.objects.get())
    assert (attempts_at(student, assignment), terms_for(student, assignment).attempts_left) == (
        [],
        1,
    )
    assert "Nothing was handed in." in signed_in(student).get(url("course", course)).text
    assert "not handed in yet" in signed_in(student).get(url("assignment", assignment)).text


def test_a_teacher_neither_reaches_nor_makes_a_run(teacher, student, assignment):
    run, client = assess(practice_run(assignment, student)), signed_in(teacher)
    for name in ("submission", "status", "video", "captions"):
        assert client.get(url(name, run)).status_code == 404
    assert client.post(url("delete_practice", run)).status_code == 404
    assert client.get(url("practice", assignment)).status_code == 404
    assert str(run.pk) not in client.get(url("assignment", assignment)).text
    assert practising(teacher, assignment).create(5, student=student.pk).status_code == 404
    with pytest.raises(Http404):
        uploads.begin(teacher, student, assignment, 5, {}, practice=True)


def test_a_run_gives_advice_at_its_moments(student, assignment):
    page = signed_in(student).get(url("submission", analysed(practice_run(assignment, student))))
    assert re.search(r'data-seek="20.00".*You pause for 5 seconds', page.text)
    for shown in ("Practice is not a hand-in.", "Strengths", "2 practice runs left"):
        assert shown in page.text
    for hidden in ("Receipt", "With your teacher", "is handed in", "Appeal"):
        assert hidden not in page.text


def test_a_runs_pages_are_the_same_whatever_the_verdict(student, assignment):
    run, client = assess(practice_run(assignment, student)), signed_in(student)

    def pages():
        addresses = (url("submission", run), url("status", run), url("practice", assignment))
        text = "".join(client.get(address).text for address in addresses)
        return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", text)

    before = pages()
    assert not any(word in before for word in ("ualified", TOO_SLOW, "lane-model", "14%"))
    assess(run, verdict="qualified", probability=0.9, reasons=(), doubt=0.8)
    assert pages() == before


@pytest.mark.django_db(transaction=True)
def test_the_quota_holds_when_runs_arrive_at_once(student, assignment, tmp_path, stored):
    together = Barrier(6)

    def send(number):
        (path := tmp_path / str(number)).write_bytes(bytes([number]))
        together.wait()
        try:
            with path.open("rb") as file:
                return hand_in.practise(student, assignment, File(file)).attempt
        except ValidationError:
            return 0
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as senders:
        assert sorted(senders.map(send, range(6))) == [0, 0, 0, 1, 2, 3]
    assert len(stored()) == 3
    assert practising(student, assignment).create(5).status_code == 403
    assert Tus(student, assignment).hand_in(b"the real one").status_code == 204


@pytest.mark.django_db(transaction=True)
def test_deleting_a_run_removes_its_files_and_gives_no_run_back(student, assignment, stored):
    run = assess(practice_run(assignment, student))
    page = signed_in(student).post(url("delete_practice", run), follow=True)
    assert "2 practice runs left" in page.text
    assert (stored(), kinds()) == ([], [])
    practising(student, assignment).hand_in(b"another")
    assert kinds() == [(True, 2)]


def test_a_hand_in_cannot_be_deleted_as_a_run(student, assessed):
    assert signed_in(student).post(url("delete_practice", assessed)).status_code == 404
    assert kinds() == [(False, 1)]


def test_a_run_that_the_site_could_not_analyse_is_free(student, assignment):
    tus = practising(student, assignment)
    tus.hand_in(b"a run")
    run = fail(Submission.objects.get())
    assert "did not use up" in signed_in(student).get(url("submission", run)).text
    tus.hand_in(b"a run")
    practice.delete_run(student, run)
    assert (kinds(), practice.runs_left(student, assignment)) == ([(True, 2)], 2)


def test_spent_storage_refuses_each_way_in_and_keeps_nothing(student, assignment, stored, tmp_path):
    TeachingUnit.objects.update(student_storage_gb=1)
    assert Tus(student, assignment).create(1024**3 - 10).status_code == 201
    (path := tmp_path / "talk.mp4").write_bytes(b"more than ten bytes")
    assert practising(student, assignment).create(11).status_code == 413
    for send in (hand_in.hand_in, hand_in.practise, lambda *to: uploads.send_whole(student, *to)):
        with path.open("rb") as file, pytest.raises(ValidationError) as refusal:
            send(student, assignment, File(file))
        assert refusal.value.code == "quota"
    assert (len(stored()), Upload.objects.count()) == (1, 1)
    # The room that an upload was promised is not asked for twice.
    assert Tus(student, assignment).hand_in(b"ten bytes.")["CIES-Receipt"]


def test_only_starting_an_upload_is_rate_limited(student, assignment, settings):
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"upload": (1, 600)}}
    tus, form = Tus(student, assignment), {"recording": SimpleUploadedFile("talk.mp4", b"talk")}
    tus.create(8)
    refusals = (
        practising(student, assignment).create(8),
        tus.client.post(url("assignment", assignment), form),
    )
    for refusal in refusals:
        assert refusal.status_code == 429
        assert 0 < int(refusal["Retry-After"]) <= 600
    assert [tus.patch(offset, b"half").status_code for offset in (0, 4)] == [204, 204]

import hashlib
import io
import os
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone
from django.utils.html import escape
from django.utils.http import parse_http_date

from cies_app.i18n.engine_messages import translated
from cies_app.models import Assignment, Submission, Upload
from cies_app.services import hand_in, uploads
from cies_app.services.recordings import upload_bytes
from cies_app.services.recordings.upload_bytes import Piece
from tests.cies_app.classroom import signed_in, url
from tests.cies_app.tus_client import PIECE_TYPE, Tus, checksum

pytestmark = pytest.mark.django_db(transaction=True)

CONTENT = random.Random(1).randbytes(5000)


@pytest.fixture
def tus(student, assignment):
    return Tus(student, assignment)


def original():
    with Submission.objects.get().original.open() as file:
        return file.read()


def test_a_recording_sent_in_pieces_gets_its_receipt_with_the_last_byte(tus, clip, stored):
    content = clip.read_bytes()
    abilities = tus.client.options(tus.endpoint)
    assert abilities["Tus-Extension"] == "creation,checksum,termination,expiration"
    assert (abilities["Tus-Version"], abilities["Tus-Max-Size"]) == ("1.0.0", str(4 * 1024**3))
    created = tus.create(len(content), filename="C:\\clips\\<i>演讲\0.mov")
    assert (created.status_code, created["Tus-Resumable"]) == (201, "1.0.0")
    assert parse_http_date(created["Upload-Expires"]) > timezone.now().timestamp()

    first = tus.patch(0, content[:1000], checksum(content[:1000], "sha1"))
    assert (first.status_code, first["Upload-Offset"]) == (204, "1000")
    assert "CIES-Receipt" not in first
    state = tus.client.head(tus.url)
    assert (state["Upload-Offset"], state["Upload-Length"]) == ("1000", str(len(content)))
    assert state["Upload-Metadata"].startswith("filename ")
    assert "no-store" in state["Cache-Control"]

    receipt = tus.patch(1000, content[1000:], checksum(content[1000:]))["CIES-Receipt"]
    page = tus.client.get(receipt).text
    assert hashlib.sha256(content).hexdigest() in page
    assert "<dd>&lt;i&gt;演讲.mov" in page
    assert (original(), len(stored())) == (content, 1)
    assert tus.client.head(tus.url)["CIES-Receipt"] == receipt
    assert tus.patch(len(content), b"")["CIES-Receipt"] == receipt


def test_a_refusal_is_repeated_to_a_client_that_missed_it(tus, stored):
    answer = tus.hand_in(b"My essay.\n" * 100)
    assert answer.status_code == 422
    assert "not a video" in answer.json()["error"]
    assert tus.patch(1000, b"").json() == answer.json()
    assert (Submission.objects.count(), stored()) == (0, [])


@pytest.mark.parametrize(
    ("status", "offset", "content", "options"),
    [
        (409, 0, b"x", {}),
        (409, 11, b"x", {}),
        (400, -1, b"x", {}),
        (413, 10, b"x" * 91, {}),
        (460, 10, b"x", {"digest": checksum(b"y")}),
        (400, 10, b"x", {"digest": checksum(b"x", "md5")}),
        (400, 10, b"x", {"digest": "sha1 !"}),
        (415, 10, b"x", {"CONTENT_TYPE": "video/mp4"}),
        (411, 10, b"x", {"HTTP_TRANSFER_ENCODING": "chunked"}),
        (412, 10, b"x", {"HTTP_TUS_RESUMABLE": "0.2.2"}),
    ],
)
def test_a_wrong_piece_changes_nothing(tus, unscreened, status, offset, content, options):
    tus.create(100)
    tus.patch(0, CONTENT[:10])
    assert tus.patch(offset, content, **options).status_code == status
    assert tus.offset() == 10
    tus.patch(10, CONTENT[10:100])
    assert original() == CONTENT[:100]


@pytest.mark.parametrize(
    ("status", "length", "metadata"),
    [
        (400, "", ""),
        (400, "-5", ""),
        (400, "5", "a YQ==,a YQ=="),
        (400, "5", "a Y"),
        (400, "5", "a YQ==\r\nSet-Cookie: b"),
        (413, str(4 * 1024**3 + 1), ""),
        (422, "0", ""),
    ],
)
def test_a_wrong_start_creates_nothing(tus, stored, status, length, metadata):
    headers = {"Upload-Length": length, "Upload-Metadata": metadata}
    assert tus.client.post(tus.endpoint, headers=headers).status_code == status
    assert (Upload.objects.count(), stored()) == (0, [])


@pytest.mark.parametrize("seed", range(3))
def test_no_mix_of_cuts_damage_and_repeats_changes_the_file(tus, unscreened, seed):
    chance = random.Random(seed)
    tus.create(len(CONTENT))
    while (offset := tus.offset()) < len(CONTENT):
        piece = CONTENT[offset : offset + chance.randint(2, 1500)]
        cut = {"wsgi.input": io.BytesIO(piece[: len(piece) // 2])}
        content, at, options, gain = chance.choice(
            [
                (piece, offset, {}, len(piece)),
                (piece, offset, cut, len(piece) // 2),
                (piece, offset, cut | {"digest": checksum(piece)}, 0),
                (b"?" * len(piece), offset, {"digest": checksum(piece)}, 0),
                (piece, offset - 1, {}, 0),
            ]
        )
        tus.patch(at, content, **options)
        assert tus.offset() == offset + gain
    assert original() == CONTENT


def test_bytes_are_synced_before_they_are_acknowledged(tus, monkeypatch):
    tus.create(100)
    synced, fsync = [], os.fsync

    def watch(descriptor):
        synced.append((os.fstat(descriptor).st_size, Upload.objects.get().offset))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", watch)
    tus.patch(0, CONTENT[:10])
    assert synced == [(10, 0)]


def test_a_hanging_request_neither_blocks_the_next_nor_writes_after_it(tus, unscreened):
    tus.create(len(CONTENT))
    blocks = iter([b"?" * 100, b"?" * 100])

    def read(size):
        if Upload.objects.get().path.stat().st_size:
            assert tus.patch(0, CONTENT).status_code == 204
        return next(blocks)

    with pytest.raises(ValidationError, match="moved on"):
        uploads.send(Upload.objects.get(), Piece(0, 200, read))
    assert original() == CONTENT


def test_of_requests_at_once_one_is_kept_whole(tus, student, assignment, unscreened, monkeypatch):
    monkeypatch.setattr(upload_bytes, "BLOCK_BYTES", 50)
    tus.create(2000)
    rivals = [Tus(student, assignment) for _ in range(4)]

    def send(number):
        rivals[number].url = tus.url
        try:
            return rivals[number].patch(0, bytes([number]) * 2000).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        statuses = list(threads.map(send, range(4)))
    assert statuses.count(204) == 1
    assert set(statuses) == {204, 409}
    assert original() == bytes([statuses.index(204)]) * 2000


def test_the_same_fingerprint_finds_the_upload_again(tus, assignment):
    tus.create(100, fingerprint="abc", filename="talk.mp4")
    tus.patch(0, CONTENT[:40])
    assert "talk.mp4 stopped at 40%" in tus.client.get(url("assignment", assignment)).text
    assert tus.create(100, fingerprint="abc")["Upload-Offset"] == "40"
    assert tus.create(100, fingerprint="abd")["Upload-Offset"] == "0"
    assert tus.create(101, fingerprint="abc")["Upload-Offset"] == "0"


def test_open_uploads_are_capped_and_ending_one_makes_room(tus, stored):
    locations = [tus.create(100)["Location"] for _ in range(5)]
    assert tus.create(100).status_code == 429
    ended = tus.client.post(locations[0], headers={"X-HTTP-Method-Override": "DELETE"})
    assert (ended.status_code, len(stored())) == (204, 4)
    assert tus.client.head(locations[0]).status_code == 404
    assert tus.create(100).status_code == 201


def test_ending_an_upload_never_takes_a_hand_in_back(tus, unscreened):
    tus.hand_in(CONTENT)
    assert tus.client.delete(tus.url).status_code == 204
    assert original() == CONTENT


def test_the_sweep_clears_what_has_expired_and_nothing_else(tus, stored):
    tus.create(100)
    expired = tus.url
    tus.create(200)
    Upload.objects.filter(length=100).update(expires_at=timezone.now())
    fresh = Upload.objects.get(length=200).path
    (orphan := fresh.with_name("0" * 32)).touch()
    for path in (orphan, fresh):
        os.utime(path, (0, 0))
    assert tus.client.head(expired).status_code == 404
    uploads.sweep()
    assert (Upload.objects.count(), stored()) == (1, [fresh])


def test_an_upload_whose_bytes_are_gone_is_not_filled_with_zeros(tus):
    tus.create(100)
    tus.patch(0, CONTENT[:40])
    Upload.objects.get().path.write_bytes(b"")
    assert tus.patch(40, CONTENT[40:100]).status_code == 404
    assert not Upload.objects.exists()


def test_an_arrived_upload_whose_file_is_gone_can_start_again(tus):
    tus.create(100, fingerprint="abc")
    Upload.objects.update(offset=100, arrived_at=timezone.now())
    Upload.objects.get().path.unlink()
    assert tus.patch(100, b"").status_code == 404
    assert tus.create(100, fingerprint="abc")["Upload-Offset"] == "0"


def test_an_arrived_upload_outlasts_a_storage_folder_that_is_away(
    tus, settings, tmp_path, unscreened
):
    (link := tmp_path / "media").symlink_to(mount := tmp_path / "mount")
    settings.CIES = settings.CIES | {"PRIVATE_ROOT": link, "UPLOAD_ROOT": tmp_path / "uploads"}
    tus.client.raise_request_exception = False

    assert tus.hand_in(CONTENT).status_code == 500

    mount.mkdir()
    uploads.sweep()
    assert original() == CONTENT


class Crash(Exception):
    pass


@pytest.mark.parametrize("way", ["resumable", "form"])
@pytest.mark.parametrize("step", ["screen", "_register", "receive"])
def test_a_crash_after_the_last_byte_keeps_the_file_and_its_time(
    tus, assignment, unscreened, stored, monkeypatch, way, step
):
    real = getattr(hand_in, step)

    def crash(*arguments, **options):
        if step == "receive":
            real(*arguments, **options)
        raise Crash

    def send():
        if way == "resumable":
            return tus.hand_in(CONTENT)
        form = {"recording": SimpleUploadedFile("talk.mp4", CONTENT)}
        return tus.client.post(url("assignment", assignment), form)

    before = timezone.now()
    with monkeypatch.context() as patched:
        patched.setattr(hand_in, step, crash)
        with pytest.raises(Crash):
            send()
    crashed = timezone.now()
    assert tus.client.delete(url("upload", Upload.objects.get())).status_code == 409
    Assignment.objects.update(due_at=crashed, closes_at=crashed)
    Upload.objects.update(expires_at=crashed - timedelta(days=9))

    uploads.sweep()
    assert before < Submission.objects.get().handed_in_at < crashed
    assert (original(), len(stored())) == (CONTENT, 1)


def test_a_student_learns_what_the_sweep_made_of_their_file_even_after_the_cut_off(
    tus, assignment, clip
):
    def page():
        return tus.client.get(url("assignment", assignment)).text

    tus.create(len(CONTENT), filename="essay.mp4")
    Upload.objects.get().path.write_bytes(CONTENT)
    Upload.objects.update(offset=len(CONTENT), arrived_at=timezone.now())
    Assignment.objects.update(closes_at=timezone.now())
    assert "Its receipt is on the way" in page()

    uploads.sweep()
    assert f"and was not accepted. {escape(translated(Upload.objects.get().refusal))}" in page()
    assert "Its receipt is on the way" not in page()

    Assignment.objects.update(closes_at=None)
    tus.hand_in(clip.read_bytes())
    assert "essay.mp4" not in page()


def test_the_cut_off_stops_an_upload_and_an_extension_lets_it_go_on(
    tus, teacher, student, assignment, unscreened
):
    tus.create(100)
    tus.patch(0, CONTENT[:40])
    Assignment.objects.update(closes_at=timezone.now())
    assert "Hand-ins closed on" in tus.patch(40, CONTENT[40:100]).json()["error"]
    extension = {"student": student.pk, "due_at": "2099-01-01T12:00"}
    signed_in(teacher).post(url("extensions", assignment), extension)
    tus.patch(40, CONTENT[40:100])
    assert original() == CONTENT[:100]


def test_a_last_byte_after_the_cut_off_is_refused_however_early_the_first(tus, unscreened, stored):
    tus.create(100)

    def read(size):
        Assignment.objects.update(closes_at=timezone.now())
        return CONTENT[:size]

    with pytest.raises(ValidationError, match="closed"):
        uploads.send(Upload.objects.get(), Piece(0, 100, read))
    assert (Submission.objects.count(), stored()) == (0, [])


def test_nothing_changes_without_the_csrf_token(tus, student, assignment):
    tus.create(100)
    forged = Tus(student, assignment, enforce_csrf_checks=True).client
    assert forged.post(tus.endpoint, headers={"Upload-Length": "5"}).status_code == 403
    assert (
        forged.patch(tus.url, b"x", PIECE_TYPE, headers={"Upload-Offset": "0"}).status_code == 403
    )
    forged.head(tus.url, headers={"X-HTTP-Method-Override": "DELETE"})
    assert tus.offset() == 0

"""The import's pages, as a browser without JavaScript uses them, and its pieces."""

import errno
import hashlib
import io
import random
import re
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import Http404
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import Import, ImportEntry, Submission
from cies_app.services import uploads
from cies_app.services.enrolment.courses import roster
from cies_app.services.imports import archives, checking, handing_in, limits, staging
from cies_app.storage import PrivateFolder
from tests.cies_app.classroom import person, signed_in, url
from tests.cies_app.services.imports.exports import moodle, zipped
from tests.cies_app.tus_client import Tus, checksum


class Desk:
    def __init__(self, user, assignment, on_commit):
        self.client, self._assignment, self._on_commit = signed_in(user), assignment, on_commit

    def post(self, name, data=None):
        with self._on_commit(execute=True):
            return self.client.post(url(name, self._assignment), data, follow=True).text

    def send(self, content, name="export.zip"):
        return self.post("import", {"files": SimpleUploadedFile(name, content)})

    def page(self):
        return self.client.get(url("import", self._assignment)).text

    def go_on(self, page=None, **choices):
        last_seen = re.search(r'name="go_on" value="(\d+)"', page or self.page())[1]
        page = self.post("import_choose", {"go_on": last_seen, **choices})
        while "Hand in the next files" in page:
            page = self.post("import_step")
        return page


@pytest.fixture
def desk(teacher, assignment, student, django_capture_on_commit_callbacks):
    return Desk(teacher, assignment, django_capture_on_commit_callbacks)


@pytest.fixture
def staged(settings, unit):
    return lambda: list(settings.CIES["PRIVATE_ROOT"].glob("*/imports/*"))


def states():
    return dict(ImportEntry.objects.values_list("name", "state"))


def field(name):
    return f"student-{ImportEntry.objects.get(name=name).pk}"


def likely(page):
    options = "".join(re.findall(r'label="Likely">(.*?)</optgroup>', page, re.DOTALL))
    return [text.strip() for text in re.findall(r">([^<]+)</option>", options)]


def handed_in():
    return sorted(Submission.objects.values_list("student__username", "sha256"))


def sha(content):
    return hashlib.sha256(content).hexdigest()


def test_a_moodle_export_is_checked_and_handed_in(desk, enrol, video, staged):
    enrol("ada", "Ada Lovelace")
    sam, _ = enrol("sam1", "Sam Lee"), enrol("sam2", "Sam Lee")
    files = {
        moodle("Wei Zhang"): video(1),
        moodle("Wei Zhang", file="slides.pdf"): b"%PDF",
        moodle("Ada Lovelace"): b"An essay.\n" * 100,
        moodle("Sam Lee"): video(2),
        moodle("<b>Jane Doe"): video(3),
    }
    junk = ["__MACOSX/" + moodle("Wei Zhang"), moodle("Wei Zhang", file="._video.mp4"), "empty/"]
    page = desk.send(zipped(files | dict.fromkeys([*junk, ".DS_Store", "a/Thumbs.db"], b"")))
    expected = ["matched", "skipped", "matched", "undecided", "undecided"]
    assert states() == dict(zip(files, expected, strict=True))
    assert "More than one student fits." in page
    assert "<b>Jane" not in page
    assert not handed_in()
    assert [path.stat().st_mode & 0o077 for path in staged()] == [0]

    page = desk.go_on(**{field(moodle("Sam Lee")): sam.pk})
    assert handed_in() == [("sam1", sha(video(2))), ("wei", sha(video(1)))]
    assert "not a video" in page
    assert states()[moodle("<b>Jane Doe")] == "undecided"

    desk.post("import_finish")
    assert not staged()
    assert Submission.objects.get(student=sam).original.read() == video(2)


def test_a_match_can_be_skipped_and_changed_but_only_to_a_student(desk, teacher, enrol, video):
    ada = enrol("ada", "Ada Lovelace")
    desk.send(video(), "Wei Zhang.mp4")
    entry = ImportEntry.objects.get()
    assert "go_on" not in desk.post("import_choose", {"skip": entry.pk})
    assert f'<select name="student-{entry.pk}"' in desk.post("import_choose", {"change": entry.pk})
    for outsider in (teacher, person("stranger")):
        assert "not in this course" in desk.post("import_choose", {field(entry.name): outsider.pk})
    desk.go_on(desk.post("import_choose", {field(entry.name): ada.pk}))
    assert handed_in() == [("ada", sha(video()))]


def test_the_class_is_matched_once_for_each_file(desk, course, enrol, monkeypatch):
    leaver = enrol("sam1", "Sam Lee")
    enrol("sam2", "Sam Lee")
    assert likely(desk.send(b"video", "Sam Lee.mp4")) == ["Sam Lee (sam1)", "Sam Lee (sam2)"]
    monkeypatch.delattr(checking, "Matcher")
    roster().withdraw(course, leaver)
    assert likely(desk.page()) == ["Sam Lee (sam2)"]


def test_a_document_that_is_taken_after_all_has_suggestions_and_waits(desk):
    desk.send(b"video", "Wei Zhang.txt")
    page = desk.post("import_choose", {"change": ImportEntry.objects.get().pk})
    assert (likely(page), states()) == (["Wei Zhang (wei)"], {"Wei Zhang.txt": "undecided"})


def test_in_a_large_class_a_student_is_found_by_typing(desk, enrol, large_class):
    ada = enrol("ada", "Ada Lovelace")
    desk.send(b"video", "IMG_0042.MOV")
    name = f"name-{ImportEntry.objects.get().pk}"
    assert f"{large_class} students fit “pupil”" in desk.post("import_choose", {name: "pupil"})
    assert likely(desk.post("import_choose", {name: "lovel"})) == ["Ada Lovelace (ada)"]
    page = desk.post("import_choose", {name: "<b>Jane"})
    assert "fits “&lt;b&gt;Jane”" in page
    assert (likely(page), states()) == (["Ada Lovelace (ada)"], {"IMG_0042.MOV": "undecided"})
    desk.post("import_choose", {name: "Wei Zhang", field("IMG_0042.MOV"): ada.pk})
    assert ImportEntry.objects.get().student == ada
    desk.post("import_choose", {name: " zhang, wei "})
    assert ImportEntry.objects.get().student.username == "wei"


def test_students_without_a_video_are_named_unless_names_are_hidden(desk, assignment, enrol):
    enrol("ada", "Ada Lovelace")
    page = desk.send(b"video", "wei.mp4")
    assert "1 student has no video yet" in page
    assert "Ada Lovelace" in page
    assignment.anonymous = True
    assignment.save()
    assert "Ada Lovelace" not in desk.page()


def test_a_large_class_is_counted_and_not_listed(desk, large_class):
    page = desk.send(zipped({"wei.mp4": b"1", "unknown.mp4": b"2"}))
    assert f"{large_class} students have no video yet" in page
    assert "Pupil" not in page


def test_two_files_for_one_student_wait_since_one_may_be_a_namesakes(desk):
    page = desk.send(zipped({moodle("Wei Zhang", 1): b"1", moodle("Wei Zhang", 2): b"2"}))
    assert list(states().values()) == ["undecided", "undecided"]
    assert "Another file fits the same student." in page


def test_going_on_takes_no_file_that_the_teacher_has_not_seen(desk, enrol, video):
    enrol("ada", "Ada Lovelace")
    seen = desk.send(video(1), "wei.mp4")
    desk.send(video(2), "ada.mp4")
    desk.go_on(seen)
    assert states() == {"wei.mp4": "handed_in", "ada.mp4": "matched"}


def test_twice_is_the_same_as_once(desk, video, staged):
    first = {"zhangwei_LATE_1_2_talk.mp4": video(1)}
    desk.send(zipped(first), "submissions.zip")
    desk.send(zipped(first), "submissions.zip")
    page = desk.send(zipped(first, method=zipfile.ZIP_STORED), "submissions (1).zip")
    assert ImportEntry.objects.count() == 1
    desk.go_on(page)
    desk.go_on(page)
    assert not staged()
    desk.go_on(desk.send(video(2), "wei.mp4"))
    desk.post("import_finish")
    assert "Already there" in desk.go_on(desk.send(zipped(first)))
    assert handed_in() == sorted([("wei", sha(video(1))), ("wei", sha(video(2)))])


@pytest.mark.parametrize(
    ("name", "code_page"),
    [
        ("Zoë Sørensen", "cp850"),
        ("欧阳娜娜 物理作业", "gbk"),
        ("能登 表", "cp932"),
        ("Ольга Иванова", "cp866"),
        ("Zoë 张", "utf-8"),
    ],
)
def test_names_without_the_utf_8_flag_are_read(desk, enrol, name, code_page):
    owner = enrol("owner", name)
    desk.send(zipped({f"class\\{name}\\1.mp4": b"1"}, code_page))
    entry = ImportEntry.objects.get()
    assert (entry.name, entry.student) == (f"class/{name}/1.mp4", owner)


def with_password(content):
    marked = bytearray(content)
    marked[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(marked)


ONE = zipped({"wei.mp4": b"video" * 100})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (with_password(ONE), "has a password"),
        (ONE[:-30], "damaged or incomplete"),
        (b"<html>Sign in</html>", "damaged or incomplete"),
        (zipped({"wei.zip": ONE}), "inside a ZIP is not opened"),
        (zipped({"wei.mp4": b"1"}, method=zipfile.ZIP_BZIP2), "cannot be read here"),
        (zipped({"wei.mp4": b""}), "is empty"),
        (zipped({"folder/": b""}), "no files in it"),
        (zipped({f"{n}/": b"" for n in range(limits.MAX_ZIP_ENTRIES + 1)}), "10000 entries"),
        (zipped({f"{n}.mp4": b"1" for n in range(limits.MAX_FILES + 1)}), "at most 2000 files"),
        (zipped({"wei.mp4": bytes(1_500_000)}), "is larger than"),
        (zipped({f"{n}.mp4": bytes(900_000) for n in range(3)}), "unpacked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_zip_that_cannot_be_used_is_listed_with_its_cause(desk, settings, staged, content, cause):
    settings.CIES = {**settings.CIES, "MAX_UPLOAD_BYTES": 10**6, "MAX_IMPORT_BYTES": 2 * 10**6}
    assert cause in desk.send(content)
    assert list(states().values()) == ["refused"]
    assert not staged()


def test_a_zip_damaged_anywhere_gives_the_right_bytes_or_a_refusal():
    whole = 0
    for bit in range(8 * len(ONE)):
        damaged = bytearray(ONE)
        damaged[bit // 8] ^= 1 << bit % 8
        file = io.BytesIO(damaged)
        with suppress(ValidationError):
            for member in archives.members_of(file):
                if not member.refusal:
                    with archives.open_member(file, member.index) as content:
                        assert content.read() == b"video" * 100
                    whole += 1
    assert 0 < whole < 8 * len(ONE)


def test_one_damaged_member_does_not_hold_up_the_others(desk, enrol, video):
    enrol("ada", "Ada Lovelace")
    content = bytearray(zipped({"ada.mp4": video(1), "wei.mp4": video(2)}, method=0))
    content[5000] ^= 1
    assert "damaged inside the ZIP" in desk.go_on(desk.send(bytes(content)))
    assert handed_in() == [("wei", sha(video(2)))]


def test_a_file_that_the_storage_has_lost_is_refused_and_not_tried_for_ever(desk, staged):
    page = desk.send(b"video", "wei.mp4")
    staged()[0].unlink()
    assert "no longer has this file" in desk.go_on(page)


def test_a_members_name_never_becomes_a_path(desk, video, tmp_path):
    desk.go_on(desk.send(zipped({f"../..{tmp_path}/Wei Zhang/out.mp4": video()})))
    assert Submission.objects.get().file_name == "out.mp4"
    assert not list(tmp_path.rglob("out.mp4"))


def test_pieces_in_any_order_twice_or_damaged_make_the_same_file(desk, teacher, assignment, video):
    content, chance = zipped({"wei.mp4": video()}), random.Random(1)
    tus = Tus(teacher, assignment, "import_upload")
    tus.create(len(content), filename="a.zip")
    while (received := tus.offset()) < len(content):
        assert "stopped at" in desk.page()
        offset = chance.choice([received, received, chance.randrange(len(content))])
        piece, damaged = content[offset : offset + chance.randrange(9000)], chance.random() < 0.2
        answer = tus.patch(offset, piece, checksum(piece + b"?" * damaged))
        assert answer.status_code == (409 if offset != received else 460 if damaged else 204)
    assert answer["CIES-Receipt"] == url("import", assignment)
    desk.go_on()
    assert handed_in() == [("wei", sha(video()))]


def test_too_much_is_refused_before_its_first_byte(teacher, assignment):
    tus = Tus(teacher, assignment, "import_upload")
    assert "at most" in tus.create(limits.most_bytes() + 1, filename="a.zip").json()["error"]
    tus.create(2, filename="a.zip")
    assert (tus.patch(0, b"123").status_code, tus.offset()) == (413, 0)


def test_a_colleague_cannot_add_to_a_teachers_file(teacher, course, assignment):
    roster().enrol(course, colleague := person("colleague"), Role.TEACHER)
    theirs = Tus(colleague, assignment)
    theirs.url = Tus(teacher, assignment, "import_upload").create(2, filename="a.zip")["Location"]
    assert theirs.patch(0, b"12").status_code == 404


def test_300_files_keep_within_a_hosts_limits_on_fields_and_files(desk, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FIELDS = 20
    files = [SimpleUploadedFile(f"{number}.mp4", b"1") for number in range(300)]
    assert "at most 100 files at a time" in desk.post("import", {"files": files})
    page = desk.send(zipped({file.name: b"1" for file in files}))
    while shown := re.findall(r'<select name="(student-\d+)"', page):
        fields = dict.fromkeys(shown, "-") | {"csrfmiddlewaretoken": "x", "page": 1}
        page = desk.post("import_choose", fields)
    assert list(states().values()) == ["skipped"] * 300


def test_a_large_member_is_handed_in_with_little_memory(desk, teacher, assignment, video):
    padding = 48 * 1024**2
    desk.send(zipped({"wei.mp4": video() + (padding + 8).to_bytes(4) + b"free" + bytes(padding)}))
    checking.go_on(teacher, assignment, ImportEntry.objects.get().pk)
    tracemalloc.start()
    handing_in.hand_in_some(teacher, assignment, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert Submission.objects.get().size > padding
    assert peak < padding / 4


def test_a_step_stops_in_time_and_a_full_disk_or_a_dead_request_loses_no_file(
    desk, teacher, assignment, course, enrol, video, monkeypatch
):
    ada = enrol("ada", "Ada Lovelace")
    desk.send(zipped({"ada.mp4": video(1), "wei.mp4": video(2)}))
    checking.go_on(teacher, assignment, ImportEntry.objects.latest("pk").pk)
    roster().withdraw(course, ada)
    assert handing_in.hand_in_some(teacher, assignment, seconds=0) == 1
    assert "no longer in the course" in desk.page()

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(PrivateFolder, "_save", no_room)
        assert "disk is full" in desk.post("import_step")
    ImportEntry.objects.update(claimed_until=timezone.now() + handing_in.CLAIM)
    assert handing_in.hand_in_some(teacher, assignment, seconds=0) == 1
    ImportEntry.objects.update(claimed_until=timezone.now())
    desk.post("import_step")
    assert handed_in() == [("wei", sha(video(2)))]


def test_staged_files_expire_without_a_visit(desk, staged, django_capture_on_commit_callbacks):
    desk.send(ONE)
    uploads.sweep()
    assert staged()
    Import.objects.update(expires_at=timezone.now())
    with django_capture_on_commit_callbacks(execute=True):
        uploads.sweep()
    assert not staged()


def test_an_import_is_its_teachers_alone(
    desk, course, assignment, student, staged, django_capture_on_commit_callbacks
):
    desk.send(ONE)
    entry = ImportEntry.objects.get()
    colleague = person("colleague")
    roster().enrol(course, colleague, Role.TEACHER)
    theirs = Desk(colleague, assignment, django_capture_on_commit_callbacks)
    assert "wei.mp4" not in theirs.page()
    theirs.post("import_choose", {"skip": entry.pk, "go_on": entry.pk})
    theirs.post("import_finish")
    assert states() == {"wei.mp4": "matched"}
    assert staged()
    with pytest.raises(Http404):
        staging.announce(student, assignment, "wei.mp4", 1, "1")


@pytest.mark.parametrize("name", ["", "_upload", "_choose", "_step", "_finish"])
def test_no_form_works_without_its_token(teacher, assignment, name):
    client = signed_in(teacher, enforce_csrf_checks=True)
    assert client.post(url(f"import{name}", assignment)).status_code == 403


def test_where_names_are_hidden_no_name_leads_to_its_hand_in(desk, assignment, video):
    desk.send(video(), "wei.mp4")
    desk.go_on()
    address = url("submission", Submission.objects.get())
    assert address in desk.page()
    assignment.anonymous = True
    assignment.save()
    assert address not in desk.page()

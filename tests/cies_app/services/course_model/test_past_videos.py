import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.models import ImportEntry, Job, PastVideo, Submission
from cies_app.services.administration.usage import usage_of
from cies_app.services.course_model.auto_training import start_where_stale
from cies_app.services.course_model.labels import labels_of, ready_for_training
from cies_app.services.past_videos.past_import import pair_up
from cies_app.services.past_videos.past_sheet import PastGrade
from cies_app.services.queues import bulk
from cies_app.signals import student_erased
from grading.features.provenance import stamp
from grading.versions import current_parts
from tests.cies_app.classroom import assess, signed_in, url
from tests.cies_app.services.course_model.term import SCALE, SCHEME, VOICE, assignment_in
from tests.cies_app.services.imports.exports import zipped
from tests.cies_app.tus_client import Tus

SHEET = "file,student,grade\na.mp4,S-01,qualified\nb,s-01,Fail\nweek 2\\c.MOV,wei,合格\n"
VIDEOS = {"2025/a.mp4": b"first", "2025/b.mp4": b"second", "2025/Week 2/c.mov": b"third"}


class Importer:
    def __init__(self, teacher, assignment):
        self.client, self.assignment = signed_in(teacher), assignment

    def post(self, name, **data):
        return self.client.post(url(name, self.assignment), data, follow=True).text

    def give_sheet(self, text):
        return self.post("past_sheet", sheet=SimpleUploadedFile("grades.csv", text.encode()))

    def bring_in(self, sheet=SHEET, videos=VIDEOS):
        self.give_sheet(sheet)
        shown = self.post("past_videos", files=SimpleUploadedFile("term.zip", zipped(videos)))
        self.post("past_go_on")
        return shown + self.post("past_step")


@pytest.fixture
def any_bytes(monkeypatch):
    """Lets any bytes pass for a recording."""
    monkeypatch.setattr(
        "cies_app.services.past_videos.past_videos.screen", lambda path, limits: None
    )


@pytest.fixture
def importer(teacher, assignment, any_bytes):
    return Importer(teacher, assignment)


def analyse_all(**changes):
    Job.objects.filter(kind=Job.Kind.ANALYSE).update(state=Job.State.DONE)
    Submission.objects.update(features="stored", features_version=stamp(current_parts()))
    for submission in Submission.objects.order_by("file_name"):
        assess(submission, **changes)


def test_videos_and_a_sheet_become_labels_and_nothing_else(
    importer, course, assignment, student, settings, django_capture_on_commit_callbacks
):
    settings.CIES = {**settings.CIES, "SITE_URL": "https://school.example"}
    with django_capture_on_commit_callbacks(execute=True):
        text = importer.bring_in(SHEET + "lost.mp4,s-03,pass\n", VIDEOS | {"extra.mp4": b"fourth"})
        assert [job.kind for job in Job.objects.all()] == ["analyse"] * 3
        analyse_all()
    for news in ("3 videos are imported", "1 row has no video", "1 video fits no single row"):
        assert news in text
    labels = ready_for_training(course, labels_of(course))
    assert {(label.student, label.qualified, label.blind) for label in labels} == {
        ("past:s-01", True, True),
        ("past:s-01", False, True),
        (str(student.pk), True, True),
    }
    assert mail.outbox == []
    for client in (importer.client, signed_in(student)):
        assert "/submissions/" not in client.get(url("assignment", assignment)).text
    assert "a.mp4" not in importer.client.get(url("import", assignment)).text


def test_a_past_video_is_nobodys_work_and_outlasts_its_importer(
    importer, teacher, head, assignment
):
    importer.bring_in()
    analyse_all()
    video = Submission.objects.first()
    assert importer.client.get(url("submission", video)).status_code == 404
    assert not bulk.chosen(teacher, assignment, [video.pk]).exists()
    usage = usage_of(head, assignment.course.unit)
    assert (usage.minutes, usage.stored_bytes) == (1, len(b"".join(VIDEOS.values())))
    assert usage.students_by_bytes == usage.students_by_minutes == []
    teacher.delete()
    assert len(labels_of(assignment.course)) == 3


def test_a_video_on_its_way_in_goes_with_its_erased_student(importer, unit, student, monkeypatch):
    def erased_meanwhile(path, limits):
        student_erased.send(None, unit=unit, student=student)

    monkeypatch.setattr("cies_app.services.past_videos.past_videos.screen", erased_meanwhile)
    importer.bring_in("file,student,grade\na.mp4,wei,pass\nb.mp4,wei,fail\n")
    assert Submission.objects.count() == ImportEntry.objects.count() == 0


def test_a_file_that_is_no_recording_is_refused_alone(teacher, assignment, clip):
    videos = {"a.mp4": clip.read_bytes(), "b.mp4": b"not a video"}
    assert "1 file was refused" in Importer(teacher, assignment).bring_in(videos=videos)
    assert PastVideo.objects.get().submission.original.read() == clip.read_bytes()


def test_pieces_that_the_script_sends_join_this_import_alone(importer, teacher, assignment):
    sent = Tus(teacher, assignment, "past_upload").hand_in(b"first", filename="a.mp4")
    assert sent["CIES-Receipt"] == url("past_videos", assignment)
    assert "1 video has its grade" in importer.give_sheet(SHEET)
    assert "a.mp4" not in importer.client.get(url("import", assignment)).text


def test_no_try_is_spent_on_half_an_import(importer):
    importer.bring_in()
    assess(Submission.objects.earliest("file_name"))
    start_where_stale()
    assert not Job.objects.filter(kind=Job.Kind.TRAIN).exists()
    analyse_all()
    start_where_stale()
    start_where_stale()
    assert Job.objects.filter(kind=Job.Kind.TRAIN).count() == 1


def test_an_unassessable_video_is_no_label(importer, course):
    importer.bring_in()
    analyse_all(verdict="cannot_assess")
    assert labels_of(course) == []


def test_importing_again_corrects_a_grade_and_adds_no_video(importer):
    importer.bring_in()
    importer.post("past_finish")
    importer.bring_in(SHEET.replace("Fail", "Pass"))
    assert list(PastVideo.objects.values_list("qualified", flat=True)) == [True] * 3


def grades():
    return sorted(PastVideo.objects.values_list("student_name", "qualified"))


def test_a_new_sheet_changes_imported_videos_only_once_the_teacher_has_seen_how(importer):
    assert "The sheet differs" not in importer.bring_in()
    before = grades()
    shown = importer.give_sheet(SHEET.replace("s-01,Fail", "s-07,Pass"))
    assert "b.mp4 · s-01 Unqualified → s-07 Qualified" in " ".join(strip_tags(shown).split())
    assert "Correct 1 video<" in shown
    importer.post("past_go_on")
    assert grades() == before
    shown = importer.post("past_go_on", correct="")
    assert grades() == [("s-01", True), ("s-07", True), ("wei", True)]
    assert "1 video was corrected" in shown
    assert "The sheet differs" not in shown


@pytest.mark.parametrize("name", ["a", "b"])
def test_a_video_that_came_twice_is_corrected_under_either_name(importer, name):
    twice = {"a.mp4": b"same", "b.mp4": b"same"}
    importer.bring_in("file,student,grade\na,s-01,fail\nb,s-01,fail\n", twice)
    importer.give_sheet(f"file,student,grade\n{name},s-01,pass\n")
    importer.post("past_go_on", correct="")
    assert PastVideo.objects.get().qualified


def test_rows_that_disagree_about_a_video_that_came_twice_correct_nothing(importer):
    twice = {"a.mp4": b"same", "b.mp4": b"same"}
    importer.bring_in("file,student,grade\na,s-01,fail\nb,s-01,fail\n", twice)
    importer.give_sheet("file,student,grade\na,s-01,pass\nb,s-01,fail\n")
    assert "2 videos fit no single row" in importer.post("past_go_on", correct="")
    assert grades() == [("s-01", False)]


def test_they_are_deleted_by_student_by_erasure_or_all_at_once(
    importer, unit, student, stored, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        importer.bring_in(SHEET + "d,s-02,pass\n", VIDEOS | {"d.mp4": b"fourth"})
        assert "0 videos were deleted" in importer.post("delete_past_videos")
        assert "2 videos were deleted" in importer.post("delete_past_videos", student="s-01")
        student_erased.send(None, unit=unit, student=student)
        assert PastVideo.objects.get().student_name == "s-02"
        importer.post("delete_past_videos", all="")
        importer.post("past_finish")
    assert not Submission.objects.exists()
    assert stored() == []


def test_a_sheet_as_people_save_it_gives_levels_by_their_keys(teacher, course, any_bytes):
    importer = Importer(teacher, assignment_in(teacher, course, SCHEME))
    importer.bring_in(
        "\ufeffAutumn talks\n\nStudent;FILE;Grade;voice;Notes\n"
        "x;a.mp4; a ;LIVELY;good\n;;;;\nabsent;;;;\ny;b.mp4;C;;\n"
    )
    assert list(PastVideo.objects.order_by("pk").values_list("qualified", "levels")) == [
        (True, {SCALE.key: [2, 3], VOICE.key: [1, 2]}),
        (False, {SCALE.key: [0, 3]}),
    ]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("file,student\na,x", "needs the columns file, student and grade"),
        ("file,student,grade\na,,A", "Row 2 has nothing under student"),
        ("file,student,grade\na,x,A\nb,y,pass", "Row 3: “pass” is not one of C, B, A"),
        ("file,student,grade\na,x,A\nA,x,B", "Rows 2 and 3 disagree"),
        ("file,student,grade,Voice\na,x,A,loud", "“loud” is not one of Flat, Lively"),
    ],
)
def test_a_bad_sheet_is_explained_and_the_earlier_one_kept(teacher, course, sheet, cause):
    importer = Importer(teacher, assignment_in(teacher, course, SCHEME))
    importer.give_sheet(SHEET)
    text = importer.give_sheet(sheet)
    assert cause in text
    assert "<small>3 grades</small>" in text


def grade_for(row, file):
    return PastGrade(row, file, "x", True, {}, "")


def test_a_name_that_fits_two_files_gets_neither():
    entries = [ImportEntry(pk=key, name=name) for key, name in enumerate(["a/t.mp4", "b/t.mp4"])]
    assert pair_up(entries, [grade_for(2, "t.mp4")]) == {}
    bare = [ImportEntry(pk=0, name="t.mp4")]
    assert pair_up(bare, [grade_for(2, "a/t.mp4"), grade_for(3, "b/t.mp4")]) == {}
    assert pair_up(bare, [grade_for(2, "C:\\videos\\T.mp4")])[0].row == 2


paths = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(
    lambda parts: "/".join(parts) + ".mp4"
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(paths, unique=True, max_size=6), st.lists(paths, unique=True, max_size=6))
def test_a_grade_goes_to_one_file_at_most_and_never_to_another_name(files, rows):
    entries = [ImportEntry(pk=key, name=name) for key, name in enumerate(files)]
    paired = pair_up(entries, [grade_for(row, file) for row, file in enumerate(rows)])
    assert len({grade.row for grade in paired.values()}) == len(paired)
    for key, grade in paired.items():
        assert files[key].endswith(grade.file) or grade.file.endswith(files[key])


def test_rows_without_a_file_or_a_grade_are_named(importer):
    text = importer.give_sheet("文件名,学号,成绩\na,1,通过\n,2,缺考\nc,3,\n合计,3,\n")
    assert "The sheet has 1 grade. Row 3 (2, 缺考) was left out. It names no file." in text
    assert "Row 4 (c, 3) was left out. It has no grade. Row 5 (合计, 3) was left out." in text


@pytest.mark.parametrize("name", ["absent", "chinese", "decimal", "passed", "usual_headings"])
def test_known_sheets_give_their_eight_grades(shared, importer, name):
    sheet = (shared / f"faults/sheets/labels_{name}.csv").read_text("utf-8")
    importer.bring_in(sheet, {f"videos/t{n}.mp4": bytes([n]) for n in range(1, 9)})
    grades = PastVideo.objects.order_by("submission__file_name").values_list("qualified", flat=True)
    assert list(grades) == [True, False] * 4

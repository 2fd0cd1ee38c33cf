import hashlib
import random

import pytest
from django.core.files.base import ContentFile

from cies_app.models import ImportEntry, PastVideo, StagedPiece, Submission
from cies_app.services.imports import staging
from tests.accessibility import PHONE, faults_of
from tests.cies_app.classroom import url
from tests.cies_app.services.imports.exports import moodle, zipped

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def page(visit, teacher, assignment):
    return visit(teacher, url("assignment", assignment))


def break_after_the_first_piece(route):
    if route.request.headers.get("upload-offset") == "0":
        route.continue_()
    else:
        route.abort()


def test_a_folder_goes_on_after_a_reload_and_is_handed_in(page, student, enrol, video, tmp_path):
    enrol("ada", "Ada Lovelace")
    enrol("sam", "Sam Lee")
    # Longer than the script's first piece, by a box that players pass over.
    filler = random.Random(0).randbytes(1024**2)
    videos = {"wei": video(1), "ada": video(2), "sam": video(3)}
    videos["ada"] += (len(filler) + 8).to_bytes(4) + b"free" + filler
    folder = tmp_path / "Talks"
    for name, content in {
        moodle("Wei Zhang"): videos["wei"],
        moodle("Ada Lovelace", file="work.zip"): zipped({"video.mp4": videos["ada"]}),
        "IMG_0042.MOV": videos["sam"],
        ".DS_Store": b"junk",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)

    def send():
        page.get_by_label("Or a folder").set_input_files(folder)
        page.get_by_role("button", name="Send and match").click()

    page.get_by_role("link", name="Bring in videos").click()
    page.route("**/imports/uploads/*/", break_after_the_first_piece)
    send()
    page.get_by_text("The connection broke").wait_for()
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.get_by_text("stopped at").wait_for()
    first_piece = StagedPiece.objects.latest("pk")
    page.unroute_all()
    with page.expect_navigation():
        send()
    assert StagedPiece.objects.filter(pk=first_piece.pk).exists()

    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_label("IMG_0042.MOV").select_option(label="Sam Lee (sam)")
    page.get_by_role("button", name="Hand in the matched files").click()
    page.get_by_role("heading", name="Handed in 3").wait_for()
    assert dict(Submission.objects.values_list("student__username", "sha256")) == {
        login: hashlib.sha256(content).hexdigest() for login, content in videos.items()
    }
    assert not StagedPiece.objects.exists()


def test_in_a_large_class_a_student_is_found_and_chosen_by_keyboard(
    visit, teacher, assignment, student, large_class
):
    staging.add_whole(teacher, assignment, ContentFile(b"video", "IMG_0042.MOV"))
    page = visit(teacher, url("import", assignment))
    page.set_viewport_size(PHONE)
    page.get_by_label("Or type a name for IMG_0042.MOV").press_sequentially("zha")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert faults_of(page) == []
    with page.expect_navigation():
        for key in ("End", "Tab", "Enter"):
            page.keyboard.press(key)
    assert ImportEntry.objects.get().student == student


def test_last_terms_sheet_and_videos_are_both_sent_by_either_button(page, video, tmp_path):
    sheet = tmp_path / "grades.csv"
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Last term's videos").click()
    # The script shows it.
    page.get_by_label("Or a folder").wait_for()
    page.set_viewport_size({"width": 360, "height": 640})
    for mark, button in enumerate(["Read the sheet", "Send and match"]):
        sheet.write_text(f"file,student,grade\ntalk{mark},s{mark},pass\n")
        (talk := tmp_path / f"talk{mark}.mp4").write_bytes(video(mark))
        page.get_by_label("Sheet of grades").set_input_files(sheet)
        page.get_by_label("A ZIP, or videos").set_input_files(talk)
        page.get_by_role("button", name=button).click()
        page.get_by_text(f"talk{mark}.mp4 · s{mark}").wait_for()
        page.get_by_role("button", name="Import 1 video").click()
        page.get_by_role("heading", name=f"Imported {mark + 1}").wait_for()
        page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_text("Delete s0").click()
    page.get_by_role("button", name="Delete this student's videos").click()
    page.get_by_text("1 video was deleted").wait_for()
    assert PastVideo.objects.get().submission.original.read() == video(1)

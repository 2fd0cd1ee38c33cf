import hashlib

import pytest

from cies_app.models import StagedPiece, Submission
from cies_app.views import imports
from tests.cies_app.classroom import url
from tests.cies_app.imports.exports import moodle, zipped

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def page(visit, teacher, assignment):
    return visit(teacher, url("assignment", assignment))


def test_a_folder_goes_on_after_a_reload_and_is_handed_in(
    page, student, enrol, video, tmp_path, monkeypatch
):
    enrol("ada", "Ada Lovelace")
    enrol("sam", "Sam Lee")
    piece_bytes = len(video()) // 3
    monkeypatch.setattr(imports, "PIECE_BYTES", piece_bytes)
    folder = tmp_path / "Talks"
    for name, content in {
        moodle("Wei Zhang"): video(1),
        moodle("Ada Lovelace", file="work.zip"): zipped({"video.mp4": video(2)}),
        "IMG_0042.MOV": video(3),
        ".DS_Store": b"junk",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)

    def send():
        page.get_by_label("Or a folder").set_input_files(folder)
        page.get_by_role("button", name="Send and match").click()

    page.get_by_role("link", name="Bring in videos").click()
    page.route(f"**/*offset={piece_bytes}", lambda route: route.abort())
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
        login: hashlib.sha256(video(mark)).hexdigest()
        for mark, login in enumerate(["wei", "ada", "sam"], start=1)
    }
    assert not StagedPiece.objects.exists()

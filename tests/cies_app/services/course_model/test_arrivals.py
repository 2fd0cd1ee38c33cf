import pytest
from playwright.sync_api import expect

from cies_app.services.imports import staging
from tests.cies_app.classroom import assess, url
from tests.cies_app.services.course_model.term import past_video


@pytest.mark.browser
def test_the_model_page_tells_of_an_import_under_way(visit, teacher, course, assignment):
    batch = staging.open_import(teacher, assignment, past=True)
    videos = [past_video(assignment, called) for called in ("s-01", "s-02", "s-03")]
    assess(videos.pop())

    tab = visit(teacher, url("model", course))
    expect(tab.get_by_text("2 videos from earlier terms are still being analysed")).to_be_visible()
    tab.get_by_role("link", name="Go on with the import").click()
    expect(tab.get_by_role("heading", name="Last term's videos")).to_be_visible()

    batch.delete()
    for video in videos:
        assess(video)
    tab.goto(url("model", course))
    expect(tab.locator("main")).not_to_contain_text("still being analysed")
    expect(tab.locator("main")).not_to_contain_text("is not finished")

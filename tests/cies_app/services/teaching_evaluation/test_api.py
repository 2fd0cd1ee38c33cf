from base64 import b64encode

from django.test import Client

from tests.cies_app.classroom import signed_in
from tests.cies_app.services.teaching_evaluation.rounds import levels, row, sheet, url

JSON = "application/json"


def test_a_round_runs_over_rest(head, unit, teacher, course, expert, students):
    admin = signed_in(head)
    [offer] = admin.get(url("api_teaching_courses", unit.slug)).json()["results"]
    opening = {"name": "Autumn", "courses": [offer["key"]]}
    round = admin.post(url("api_teaching_rounds", unit.slug), opening, JSON).json()["id"]
    naming = url("api_teaching_raters", round)
    refused = admin.post(naming, {"rater": teacher.pk, "group": "peer"}, JSON)
    assert (refused.status_code, "cannot rate" in refused.json()["detail"]) == (400, True)
    [named] = admin.post(naming, {"rater": expert.pk, "group": "expert"}, JSON).json()

    form = url("api_teaching_form", named["evaluation"])
    signed_in(expert).post(form, {"levels": levels(1), "comment": "Clear."}, JSON)
    assert signed_in(expert).get(form).json()["levels"] == levels(1)
    for body in ([], {"levels": levels(A1=0.2)}, {"levels": levels(A1=[])}, "{"):
        assert signed_in(students[0]).post(form, body, JSON).status_code == 400
    sent = [
        signed_in(each).post(form, {"levels": levels(0.5)}, JSON)
        for each in students + students[:1]
    ]
    assert [response.status_code for response in sent] == [204] * 7 + [409]
    own = signed_in(students[0]).get(form).json()
    assert (own["done"], own["levels"], own["class_results"]) == (True, {}, None)

    assert admin.post(url("api_teaching_close", round)).json()["state"] == "closed"
    response = signed_in(teacher).get(url("api_teaching_report", named["evaluation"]))
    assert response.json()["figures"]["score"] == 0.75
    assert response.json()["comments"] == [{"group": "expert", "comment": "Clear."}]
    assert "no-store" in response["Cache-Control"]
    table = admin.get(url("api_teaching_round_sheet", round, "csv"), headers={"Accept": "text/csv"})
    assert "Physics,Ngozi Okafor,0.75" in table.text


def test_an_index_goes_back_as_it_came(head, unit):
    admin, address = signed_in(head), url("api_teaching_index", unit.slug)
    index = admin.get(address).json()
    index["indicators"][0]["items"][0]["text"] = "Ours"
    assert admin.put(address, index, JSON).json() == {**index, "version": 2, "our_wording": False}
    assert admin.put(address, index, JSON).status_code == 409


def test_past_ratings_come_in_and_reports_are_paged(head, unit):
    admin, address = signed_in(head), url("api_teaching_past_ratings", unit.slug)
    about = {"name": "Old", "held_on": "2020-01-31"}
    refused = admin.post(address, {**about, "file": sheet([row(A1="x")])})
    assert refused.json() == {
        "file": ["Row 2, column A1: “x” is not one of 1, 0.7, 0.5, 0.3, 0.1."]
    }
    assert admin.post(address, {**about, "file": sheet([["x" * 3_000_000]])}).status_code == 413
    rows = [row(course=f"Course {number}") for number in range(51)]
    came = admin.post(address, {**about, "file": sheet([*rows, ["Total", 51]])}).json()
    assert came["kept"] == 51
    assert came["unused_rows"] == [
        {"number": 53, "text": "Total, 51", "cause": "It sums up other rows."}
    ]
    first = admin.get(url("api_teaching_reports")).json()
    assert [len(page["results"]) for page in (first, admin.get(first["next"]).json())] == [50, 1]


def test_a_password_opens_rest_only_where_the_host_says_so(head, settings):
    headers = {"Authorization": f"Basic {b64encode(b'head:an old password').decode()}"}
    assert Client().get(url("api_teaching_units"), headers=headers).status_code == 401
    basic = ["rest_framework.authentication.BasicAuthentication"]
    settings.CIES = {**settings.CIES, "API_AUTHENTICATION": basic}
    assert Client().get(url("api_teaching_units"), headers=headers).json()["count"] == 1

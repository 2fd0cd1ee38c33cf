import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.contrib.auth import get_user_model
from django.core import checks
from django.test import Client

from cies_app.lti import claims
from cies_app.models import Assignment, Course, Enrolment, UnitMember
from cies_app.services.assignments.assignments import set_assignment
from tests.cies_app import classroom
from tests.cies_app.auth.visits import user_after
from tests.cies_app.lti.launching import (
    LTI,
    STUDENT,
    TEACHER,
    field,
    is_refused,
    launch,
    launch_form,
    launch_in_frame,
)

pytestmark = pytest.mark.lti


def test_launches_make_the_course_and_give_each_their_role(lms):
    teacher = user_after(launch(lms, lms.message("okafor", TEACHER)))
    course = Course.objects.get()
    assignment = set_assignment(teacher, course, "Pendulums")
    opened = launch(lms, lms.message("wei", STUDENT, activity="a1", assignment=assignment))
    assert opened.request["PATH_INFO"] == classroom.url("assignment", assignment)
    assert "<b>Zhang" not in opened.text
    assert (course.name, course.unit.slug) == ("Physics 1", "physics")
    roles = dict(Enrolment.objects.values_list("user__first_name", "role"))
    assert roles == {"Okafor": "teacher", "Wei": "student"}
    assert not UnitMember.objects.exists()
    assert opened.client.get(classroom.url("lti_course", course)).status_code == 404


def test_an_account_goes_by_issuer_and_subject_alone(lms, settings):
    local = classroom.person("wei", email="wei@example.edu")
    first = user_after(launch(lms, lms.message("wei", STUDENT)))
    assert first not in (local, None)
    renamed = lms.message("wei", STUDENT, course="c2") | {"email": "new@example.edu"}
    assert user_after(launch(lms, renamed)) == first
    other = lms.issuer = f"{lms.url}/other"
    settings.CIES = {**settings.CIES, "LTI": {"platforms": [lms.registration(issuer=other)]}}
    assert user_after(launch(lms, lms.message("wei", STUDENT))) not in (first, local, None)


def test_a_forged_launch_is_refused(lms, caplog):
    from tests.cies_app.lti.lms import CLIENT, new_key

    message = lms.message("wei", TEACHER)
    for signing in (
        {"key": new_key()},
        {"algorithm": "none"},
        {"key": "a secret that is long enough for it", "algorithm": "HS256"},
    ):
        assert is_refused(launch(lms, message, **signing))
    for change in (
        {"iss": "https://elsewhere.invalid"},
        {"aud": "another tool"},
        {"aud": [CLIENT, "another tool"]},
        {"azp": "another tool"},
        {"exp": int(time.time()) - 600},
        {"exp": None},
        {"nonce": "another"},
        {LTI + "deployment_id": "8"},
        {LTI + "version": "1.1"},
        {LTI + "message_type": "LtiStartProctoring"},
        {LTI + "context": "c1"},
        {LTI + "context": {"id": "c" * 256}},
    ):
        assert is_refused(launch(lms, message | change)), change
    form = launch_form(lms, Client(), message)
    for change in ({"state": form["state"] + "x"}, {"id_token": "a.b.c"}, {"id_token": ""}):
        assert is_refused(Client().post("/lti/launch/", form | change))
    assert not get_user_model().objects.exists()
    assert "wei" not in caplog.text.lower()


def test_a_launch_works_once_and_only_in_the_browser_that_began_it(lms):
    browser, other = Client(), Client()
    form = launch_form(lms, browser, lms.message("wei", STUDENT))
    launch_form(lms, other, lms.message("ada", STUDENT))
    entrance = Client().post("/lti/launch/", form).url
    assert is_refused(Client().get(entrance))
    assert is_refused(other.get(entrance))
    assert user_after(browser.get(entrance)).first_name == "Wei"
    browser.post("/accounts/sign-out/")
    assert is_refused(browser.get(entrance))
    assert is_refused(browser.post("/lti/launch/", form, follow=True))


def click(browser, page, site="same-origin"):
    ticket, headers = {"ticket": field(page, "ticket")}, {"Sec-Fetch-Site": site}
    return browser.post("/lti/enter/", ticket, headers=headers, follow=True)


@pytest.mark.parametrize(("hours", "opens"), [(3.9, True), (4.1, False)])
def test_the_button_in_a_frame_outlasts_canvass_five_minutes(
    lms, canvas, monkeypatch, hours, opens
):
    page, now = launch_in_frame(lms, lms.message("wei", STUDENT)), time.time
    assert not page.cookies
    monkeypatch.setattr(time, "time", lambda: now() + hours * 3600)
    assert bool(user_after(click(Client(), page))) == opens


def test_the_button_signs_in_once_and_only_from_its_own_page(lms):
    page, browser = launch_in_frame(lms, lms.message("wei", STUDENT)), Client()
    assert is_refused(click(browser, page, "cross-site"))
    assert is_refused(browser.get("/lti/enter/", {"pass": field(page, "ticket")}))
    for _ in range(2):
        opened = click(browser, page)
        assert opened.request["PATH_INFO"] == classroom.url("course", Course.objects.get())
    assert is_refused(click(Client(), page))


def test_a_launch_that_began_in_a_frame_cannot_be_planted_in_a_tab(lms):
    sent = Client().post("/lti/login/", lms.login_request(lms.message("wei", STUDENT)))
    form = lms.authorise(dict(parse_qsl(urlsplit(sent.url).query)))
    assert is_refused(Client().post("/lti/launch/", form, headers={"Sec-Fetch-Dest": "document"}))


def test_an_unknown_platform_is_sent_nowhere(lms):
    request = lms.login_request(lms.message("wei", STUDENT)) | {"own_tab": "1"}
    for change in ({"iss": "https://elsewhere.invalid"}, {"client_id": "x"}, {"login_hint": ""}):
        assert is_refused(Client().get("/lti/login/", request | change))


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (
            [STUDENT, "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"],
            "student",
        ),
        (["http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator"], ""),
        ([f"{claims.MEMBERSHIP}/Instructor#TeachingAssistant"], "teacher"),
        ([f"{claims.MEMBERSHIP}#Mentor", {}], ""),
        (["Learner"], "student"),
        ("Instructor", ""),
    ],
)
def test_only_a_role_in_the_course_counts(roles, role):
    assert claims.role_among(roles) == role


def test_a_seat_follows_the_role_of_the_latest_launch(lms):
    for role, seats in ((TEACHER, ["teacher"]), (STUDENT, ["student"]), ("Mentor", [])):
        response = launch(lms, lms.message("wei", role))
        assert list(Enrolment.objects.values_list("role", flat=True)) == seats
    assert is_refused(response)


def test_an_account_that_is_switched_off_stays_out(lms):
    launch(lms, lms.message("wei", STUDENT))
    get_user_model().objects.update(is_active=False)
    assert is_refused(launch(lms, lms.message("wei", STUDENT)))


def test_a_teacher_creates_or_chooses_an_assignment_without_any_cookie(lms, assignment):
    choice = field(launch(lms, lms.choosing("okafor", TEACHER)), "choice")

    def choose(**form):
        return Client(enforce_csrf_checks=True).post("/lti/choose/", {"choice": choice, **form})

    link = lms.take_link(field(choose(title="Tides"), "JWT"))
    tides = Assignment.objects.get(title="Tides")
    assert link["custom"] == {"cies_assignment": link["lineItem"]["resourceId"]}
    assert (link["url"], link["lineItem"]["resourceId"]) == (
        "http://testserver/lti/launch/",
        str(tides.pk),
    )
    assert lms.take_link(field(choose(assignment=tides.pk), "JWT")) == link
    for wrong in ({"title": "Tides"}, {"title": "x" * 201}, {}, {"assignment": assignment.pk}):
        assert 'role="alert"' in choose(**wrong).text
    assert is_refused(choose(choice=choice + "x", title="Waves"))
    Enrolment.objects.all().delete()
    assert is_refused(choose(title="Waves"))
    assert Assignment.objects.count() == 2


def test_a_student_cannot_choose(lms):
    assert is_refused(launch(lms, lms.choosing("wei", STUDENT)))


def test_a_copied_activity_asks_its_teacher_and_opens_nothing_of_the_original(lms, assignment):
    copied = {"activity": "a1", "assignment": assignment}
    student = launch(lms, lms.message("wei", STUDENT, **copied))
    course = Course.objects.get(name="Physics 1")
    assert student.request["PATH_INFO"] == classroom.url("course", course)
    asked = launch(lms, lms.message("okafor", TEACHER, **copied))
    assert "Which assignment" in asked.text
    asked.client.post(asked.request["PATH_INFO"], {"activity": field(asked, "activity")})
    own = Assignment.objects.get(course=course, title="Pendulums")
    student = launch(lms, lms.message("wei", STUDENT, **copied))
    assert student.request["PATH_INFO"] == classroom.url("assignment", own)


def test_only_the_lms_can_frame_the_way_in_and_nobody_the_site(lms):
    framed = launch_in_frame(lms, lms.message("wei", STUDENT))
    assert framed["Content-Security-Policy"].endswith(f"frame-ancestors {lms.url}")
    assert "X-Frame-Options" not in framed
    opened = launch(lms, lms.message("wei", STUDENT))
    assert "frame-ancestors 'none'" in opened["Content-Security-Policy"]


def test_the_published_key_is_public_and_stays(lms):
    (key,) = Client().get("/lti/keys/").json()["keys"]
    assert key.keys() == {"kty", "kid", "n", "e", "alg", "use"}
    assert lms.tool_keys[key["kid"]]


def test_without_a_platform_there_is_no_way_in(db):
    assert Client().get("/lti/keys/").status_code == 404


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"jwks_url": "http://lms.invalid/keys"}, "https://"),
        ({"deployment_ids": []}, "deployment_ids"),
        ({"client_id": 10000000000001}, "Make it text"),
        ({"unit": "School of Physics"}, "slug"),
        ({}, "twice"),
    ],
)
def test_a_wrong_registration_is_named_with_its_fix(lms_server, settings, change, advice):
    platforms = [lms_server.registration(), lms_server.registration(**change)]
    settings.CIES = {**settings.CIES, "LTI": {"platforms": platforms}}
    (error,) = [each for each in checks.run_checks(tags=["cies"]) if each.id == "cies.E201"]
    assert advice in f"{error.msg} {error.hint}"

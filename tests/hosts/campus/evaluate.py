"""A round with synthetic ratings. It runs inside the campus, which has no setting for DRF."""

from django.conf import settings
from django.test import Client

from cies_app.models import Enrolment, UnitMember
from tests.hosts.campus.enrol import enrol_everyone
from tests.hosts.campus.models import Person, Registration

PAGES = "/learn/videos/teaching/"
REST = "/learn/videos/api/v1/teaching/"


def visiting(name):
    client = Client(headers={"Host": "127.0.0.1"})
    client.force_login(Person.objects.get_or_create(email=f"{name}@campus.example")[0])
    return client


def run_a_round():
    enrol_everyone()
    dean, lecturer, poet = map(visiting, ("dean", "lecturer", "poet"))
    assert "Nothing to fill in" in dean.get(PAGES).text
    assert dean.get(f"{PAGES}units/school/rounds/new/").status_code == 404

    settings.CIES["ADAPTER"] = "tests.hosts.campus.evaluating.EvaluatingAdapter"
    students = [visiting(f"student{number}") for number in range(5)]
    for person in Person.objects.filter(email__startswith="student"):
        Registration.objects.create(person=person, module_id="PHY101")
    opening = {"name": "Autumn", "courses": "PHY101", "ask_students": "on"}
    round = dean.post(f"{PAGES}units/school/rounds/new/", opening).url
    dean.post(round, {"rater": Person.objects.get(known_as="The poet").pk, "group": "peer"})
    [task] = poet.get(f"{REST}forms/").json()["results"]
    codes = ["overall", *(f"{letter}{number}" for letter in "ABCDE" for number in range(1, 6))]
    answer = {"levels": dict.fromkeys(codes, 1)}
    assert poet.post(f"{REST}forms/{task['id']}/", answer, "application/json").status_code == 204
    for student in students:
        student.post(f"{PAGES}forms/{task['id']}/", dict.fromkeys(codes, 0.5))
    dean.post(f"{round}close/")

    report = lecturer.get(f"{PAGES}reports/{task['id']}/").text
    for part in ("Campus Online", "The lecturer", "0.75", "5 students"):
        assert part in report
    assert poet.get(f"{REST}reports/{task['id']}/").status_code == 404
    assert not Enrolment.objects.exists()
    assert not UnitMember.objects.exists()

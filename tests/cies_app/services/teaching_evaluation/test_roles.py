"""Every address, as every role. A new one is tested without being added here."""

import pytest
from django.db import transaction
from django.test import Client

from cies_app.api.teaching import urls as api_urls
from cies_app.models import Round, TeachingUnit, UnitMember
from cies_app.services.enrolment.courses import create_course
from cies_app.services.teaching_evaluation import raters
from cies_app.urls import teaching as page_urls
from tests.cies_app.classroom import person, signed_in
from tests.cies_app.services.teaching_evaluation.rounds import answer, url

OWN_LISTS = {"teaching", "api_teaching_units", "api_teaching_forms", "api_teaching_reports"}
FORM = {"teaching_form", "api_teaching_form"}
REPORT = {"teaching_report", "teaching_report_sheet", "api_teaching_report"}
SHEETS = {"teaching_round_sheet", "api_teaching_round_sheet"}


@pytest.fixture
def addresses(head, unit, expert, evaluation):
    [named] = raters.name_rater(head, evaluation.round, str(expert.pk), "expert")
    parts = {
        "slug": unit.slug,
        "round_id": evaluation.round,
        "evaluation_id": evaluation,
        "appraisal_id": named,
        "kind": "csv",
    }
    return {
        pattern.name: url(pattern.name, *(parts[key] for key in pattern.pattern.converters))
        for pattern in [*page_urls.urlpatterns, *api_urls.urlpatterns]
    }


def reached(user, addresses):
    client, names = signed_in(user), set()
    for name, address in addresses.items():
        with transaction.atomic():
            form = {"appraisal": addresses["api_teaching_rater"].split("/")[-2]}
            responses = [client.get(address), client.post(address, form)]
            if name.startswith("api"):
                responses += [client.put(address), client.delete(address)]
            if {response.status_code for response in responses} - {404, 405}:
                names.add(name)
            transaction.set_rollback(True)
    return names


@pytest.mark.parametrize("is_closed", [False, True])
def test_each_role_reaches_its_own_and_no_more(
    head, unit, teacher, expert, students, evaluation, addresses, closed, is_closed
):
    colleague, foreign_head = person("colleague"), person("foreign")
    UnitMember.objects.create(unit=unit, user=colleague)
    create_course(colleague, unit, "Chemistry")
    abroad = TeachingUnit.with_slug("abroad")
    UnitMember.objects.create(unit=abroad, user=foreign_head, role="administrator")
    answer(evaluation, students[1:])
    if is_closed:
        closed()
    not_yet = set() if is_closed else REPORT | SHEETS

    assert reached(head, addresses) == set(addresses) - FORM - not_yet - {"teaching_remove"}
    assert reached(teacher, addresses) == OWN_LISTS | REPORT - not_yet
    for rater in (expert, students[0]):
        assert reached(rater, addresses) == OWN_LISTS | FORM
    for outsider in (colleague, foreign_head):
        assert reached(outsider, addresses) == OWN_LISTS
        for name in OWN_LISTS:
            assert "Autumn" not in signed_in(outsider).get(addresses[name]).text


def test_a_visitor_reaches_nothing(addresses):
    for name, address in addresses.items():
        response = Client().get(address)
        if name.startswith("api"):
            assert response.status_code == 401
        else:
            assert response.url.startswith("/accounts/sign-in/")


def test_nothing_changes_without_the_csrf_token(head, addresses):
    client = signed_in(head, enforce_csrf_checks=True)
    responses = [client.post(addresses.pop("api_teaching_past_ratings"))]
    responses += [client.post(address, {}, "application/json") for address in addresses.values()]
    assert {response.status_code for response in responses} == {403}
    assert Round.objects.get().is_open

"""The links that teachers gave out while they still made accounts."""

from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from cies_app.models import Enrolment, TeachingUnit
from cies_app.services.enrolment import invitations, recovery
from cies_app.services.people import links
from cies_app.services.shared.one_time_secrets import hashed
from tests.cies_app.classroom import person

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def store(unit):
    """Adds a row to the database as it was before administrators approved accounts."""
    graph = MigrationLoader(None).graph
    (step,) = (key for key in graph.nodes if key[1].endswith("_account_requests"))
    (before,) = (node.key for node in graph.node_map[step].parents if node.key[0] == "cies_app")
    call_command("migrate", *before, verbosity=0)
    old = MigrationLoader(connection).project_state(before).apps
    yield lambda model, **fields: old.get_model("cies_app", model).objects.create(**fields)
    call_command("migrate", verbosity=0)


def link(token):
    return {"token_sha256": hashed(token), "expires_at": timezone.now() + timedelta(days=1)}


def test_nobody_loses_a_seat_and_no_teacher_keeps_a_way_in(store, unit):
    head, teacher, wei = person("head"), person("okafor"), person("wei", email="w@school.test")
    store("UnitMember", unit_id=unit.pk, user_id=head.pk, role="administrator")
    store("UnitMember", unit_id=unit.pk, user_id=teacher.pk)
    course = store("Course", unit_id=unit.pk, name="Physics")
    offer = {"course": course, "offered_by_id": teacher.pk}
    store("SeatOffer", student_id=wei.pk, **offer, **link("to join"))
    store("SeatOffer", student_id=person("left").pk, taken=True, **offer, **link("taken"))
    store("Introduction", user_id=wei.pk, inviter_id=teacher.pk)
    invited = {"shown": (teacher, ""), "mailed": (teacher, "m@school.test"), "heads": (head, "")}
    for login, (inviter, address) in invited.items():
        user = get_user_model().objects.create_user(login, address)
        store("Enrolment", course=course, user_id=user.pk)
        made = {"invited_by_id": inviter.pk, "mailed_to": address, **link(login)}
        store("Invitation", user_id=user.pk, **made)

    call_command("migrate", verbosity=0)

    assert set(Enrolment.objects.values_list("user__username", flat=True)) == {"wei", *invited}
    assert [each for each in invited if invitations.invited_user(each)] == ["mailed", "heads"]
    assert not recovery.may_reset(wei)
    links.renew_ended(head, unit := TeachingUnit.objects.get())
    shown = [links.link_of(head, each) for each in links.open_in(head, unit)]
    assert [invitations.invited_user(each.token).username for each in shown if each.token] == [
        "shown"
    ]

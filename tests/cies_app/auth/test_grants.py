import random

from cies_app.models import UnitMember
from cies_app.services.enrolment import grants
from tests.cies_app import classroom
from tests.cies_app.auth.visits import unit_roles

ROLES = ("", "teacher", "administrator")


def test_a_role_is_always_the_higher_of_the_local_one_and_the_grant(unit):
    chance = random.Random(3)
    for number, local in enumerate(ROLES):
        user = classroom.person(f"person{number}")
        if local:
            UnitMember.objects.create(unit=unit, user=user, role=local)
        for granted in chance.choices(ROLES, k=25):
            grants.grant(user, unit, granted)
            assert unit_roles(user).get(unit.slug, "") == max(local, granted, key=ROLES.index)


def test_a_granted_role_that_was_raised_locally_stays(unit):
    user = classroom.person("okafor")
    grants.grant(user, unit, "teacher")
    UnitMember.objects.update(role="administrator")
    for granted in ("teacher", ""):
        grants.grant(user, unit, granted)
        assert unit_roles(user) == {unit.slug: "administrator"}

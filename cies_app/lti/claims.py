"""Reads what a platform has sent. A value of the wrong type counts as absent."""

from collections.abc import Mapping
from typing import Any

from cies_app.adapter import Role
from cies_app.services.enrolment.outside import Profile

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
MEMBERS_SERVICE = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
GRADES_SERVICE = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
# The custom parameter by which a link names its assignment.
ASSIGNMENT = "cies_assignment"

MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"

Claims = Mapping[str, Any]


def part(claims: Claims, name: str) -> Claims:
    return claims[name] if isinstance(claims.get(name), dict) else {}


def text(claims: Claims, name: str) -> str:
    """Moodle sends some keys as numbers."""
    value = claims.get(name)
    if type(value) not in (str, int):
        return ""
    return str(value).replace("\0", "").encode(errors="replace").decode()


def _texts(roles: object) -> set[str]:
    return {role for role in roles if isinstance(role, str)} if isinstance(roles, list) else set()


def is_test_user(roles: object) -> bool:
    """Canvas's Test Student is a learner as well."""
    return TEST_USER in _texts(roles)


def has_course_role(roles: object) -> bool:
    """Of any kind, such as an observer's. A role with a short name is one in the course."""
    return any(role.startswith(MEMBERSHIP) or ":" not in role for role in _texts(roles))


def role_among(roles: object) -> str:
    """Only a role in the course counts: Canvas calls whoever teaches anywhere an instructor."""
    held = set() if is_test_user(roles) else _texts(roles)
    for name, role in (("Instructor", Role.TEACHER), ("Learner", Role.STUDENT)):
        if held & {name, f"{MEMBERSHIP}#{name}"}:
            return role.value
    return Role.TEACHER.value if f"{MEMBERSHIP}/Instructor#TeachingAssistant" in held else ""


def profile_in(claims: Claims) -> Profile:
    given, family = text(claims, "given_name"), text(claims, "family_name")
    if not (given or family):
        given = text(claims, "name")
    return Profile(given, family, text(claims, "email"))

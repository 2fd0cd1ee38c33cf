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
# The custom parameter by which a link names its assignment.
ASSIGNMENT = "cies_assignment"

Claims = Mapping[str, Any]


def part(claims: Claims, name: str) -> Claims:
    return claims[name] if isinstance(claims.get(name), dict) else {}


def text(claims: Claims, name: str) -> str:
    """Moodle sends some keys as numbers."""
    value = claims.get(name)
    if type(value) not in (str, int):
        return ""
    return str(value).replace("\0", "").encode(errors="replace").decode()


def role_among(roles: object) -> str:
    """Only a role in the course counts: Canvas calls whoever teaches anywhere an instructor."""
    held = {role for role in roles if isinstance(role, str)} if isinstance(roles, list) else set()
    for name, role in (("Instructor", Role.TEACHER), ("Learner", Role.STUDENT)):
        if held & {name, f"{MEMBERSHIP}#{name}"}:
            return role.value
    return Role.TEACHER.value if f"{MEMBERSHIP}/Instructor#TeachingAssistant" in held else ""


def profile_in(claims: Claims) -> Profile:
    given, family = text(claims, "given_name"), text(claims, "family_name")
    if not (given or family):
        given = text(claims, "name")
    return Profile(given, family, text(claims, "email"))

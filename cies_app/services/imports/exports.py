"""How each LMS names what it exports: first the owner, and then the student's own file name."""

import re
from enum import Enum
from typing import NamedTuple


class Lms(Enum):
    """Each pattern fits the start of a file's or folder's name. Its one group is the owner."""

    # Wei Zhang_123456_assignsubmission_file. A group's name or "Participant" may stand for the
    # student's, and the default group has no number.
    MOODLE = r"(.+?)(?:_\d+)?_assignsubmission_"
    # Talk_wzhang_attempt_2027-01-02-10-15-00_, with "attempt" in the teacher's language. The
    # owner here is the assignment's title and the sign-in name.
    BLACKBOARD = r"(.+?_.+?)_[^_]+_\d{4}(?:-\d\d){5}_"
    # 12345-67890 - Wei Zhang - Jan 2, 2027 1015 AM. A student ID may come before the name.
    BRIGHTSPACE = r"\d{3,}-\d{3,} ?- (?:(.+?) ?- [^-]*(?<!\d)20\d\d(?!\d))?"
    # zhangwei_LATE_12345_67890_. An anonymous export has no name, and perhaps anon_Xy12z for the
    # first number. A date such as 2027_01_ is not its two numbers.
    CANVAS = r"(?:(\S+?)(?<!20\d\d)_)??(?:late_)?(?!20\d\d_\d\d?_)(?:anon_[a-z\d]+|\d+)_\d+_"


class Prefix(NamedTuple):
    lms: Lms
    # Empty in an anonymous export.
    owner: str


def prefix_of(name: str) -> Prefix | None:
    """The one that ends first, since the student's own file name may look like another."""
    found = [(fit, lms) for lms in Lms if (fit := re.match(lms.value, name, re.IGNORECASE))]
    if not found:
        return None
    fit, lms = min(found, key=lambda each: each[0].end())
    return Prefix(lms, fit[1] or "")

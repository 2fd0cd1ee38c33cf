"""What a marker calls a student."""

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Assignment


def name_for_markers(student: User, assignment: Assignment) -> str:
    """Where names are hidden, a code that differs from one assignment to the next."""
    if not assignment.anonymous:
        return get_adapter().name_of(student)
    code = salted_hmac("cies.anonymous", f"{assignment.pk}:{student.pk}").hexdigest()
    return _("Student %(code)s") % {"code": code[:6].upper()}

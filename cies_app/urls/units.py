"""Running a teaching unit."""

from django.urls import path

from cies_app.urls.prefixes import UNIT
from cies_app.views.accounts import links, staff
from cies_app.views.courses import course_settings
from cies_app.views.units import student_archive, unit_records, units

urlpatterns = [
    path(UNIT, units.usage, name="unit"),
    path(UNIT + "settings/", units.settings, name="unit_settings"),
    path(UNIT + "staff/", staff.members, name="unit_staff"),
    path(UNIT + "accounts/", staff.accounts, name="unit_accounts"),
    path(UNIT + "links/", links.to_pass_on, name="unit_links"),
    path(UNIT + "courses/", course_settings.unit_courses, name="unit_courses"),
    path(UNIT + "audit/", unit_records.audit_log, name="unit_audit"),
    path(UNIT + "student/", unit_records.student, name="unit_student"),
    path("my-data/", student_archive.my_data, name="my_data"),
]

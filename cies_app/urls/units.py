"""Running a teaching unit."""

from django.urls import path

from cies_app.urls.prefixes import UNIT
from cies_app.views import student_archive, unit_records, units

urlpatterns = [
    path(UNIT, units.usage, name="unit"),
    path(UNIT + "settings/", units.settings, name="unit_settings"),
    path(UNIT + "staff/", units.members, name="unit_staff"),
    path(UNIT + "audit/", unit_records.audit_log, name="unit_audit"),
    path(UNIT + "student/", unit_records.student, name="unit_student"),
    path("my-data/", student_archive.my_data, name="my_data"),
]

"""What the campus adds to its adapter to evaluate teaching."""

from cies_app.adapter import DEFAULT_UNIT, TaughtCourse
from tests.hosts.campus.adapter import CampusAdapter
from tests.hosts.campus.models import Registration


class EvaluatingAdapter(CampusAdapter):
    def units_run_by(self, user):
        return [DEFAULT_UNIT] if user.email == "dean@campus.example" else []

    def teaching_in(self, unit):
        for row in Registration.objects.filter(lectures=True).select_related("module", "person"):
            yield TaughtCourse(row.module.code, row.module.title, row.person)

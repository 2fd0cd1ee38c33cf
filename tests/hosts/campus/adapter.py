from cies_app.adapter import Adapter, Role, Seat
from tests.hosts.campus.models import Person


class CampusAdapter(Adapter):
    def seats_of(self, user):
        for row in user.registration_set.select_related("module"):
            role = Role.TEACHER if row.lectures else Role.STUDENT
            yield Seat(row.module.code, row.module.title, role)

    def students_in(self, course_key):
        return Person.objects.filter(registration__module=course_key, registration__lectures=False)

    def name_of(self, user):
        return user.known_as

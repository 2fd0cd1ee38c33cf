from cies_app.adapter import Adapter, Role, Seat
from tests.hosts.academy.models import Member


class AcademyAdapter(Adapter):
    def seats_of(self, user):
        for role, seminars in ((Role.STUDENT, user.seminars), (Role.TEACHER, user.seminars_led)):
            for seminar in seminars.all():
                yield Seat(seminar.pk, seminar.topic, role, seminar.faculty)

    def students_in(self, course_key):
        return Member.objects.filter(seminars=course_key)

    def teachers_in(self, course_key):
        return Member.objects.filter(seminars_led=course_key)

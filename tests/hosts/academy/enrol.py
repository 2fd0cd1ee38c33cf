from tests.hosts.academy.models import Member, Seminar
from tests.visitor import PASSWORD


def enrol_everyone():
    tutor, member, _outsider = (
        Member.objects.create_user(name, password=PASSWORD) for name in ("tutor", "member", "guest")
    )
    seminar = Seminar.objects.create(pk=1, faculty="science", topic="Mechanics")
    seminar.tutors.add(tutor)
    seminar.members.add(member)

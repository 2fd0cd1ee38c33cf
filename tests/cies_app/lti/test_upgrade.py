import pytest
from django.core.management import call_command

from cies_app.signals import housekeeping
from tests.cies_app.lti.course_work import handed_in, later, release, seats
from tests.cies_app.lti.launching import visit


@pytest.mark.lti
@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_released_sites_leavers_still_go_and_its_grades_count_no_new_attempt(lms, canvas, room):
    canvas.people |= {"ada": "student", "test": "student"}
    release(room, work := handed_in(lms, room), "qualified")
    visit(lms, "okafor")
    housekeeping.send(None)
    call_command("migrate", "cies_lti", "0002", verbosity=0)
    call_command("migrate", "cies_lti", verbosity=0)
    canvas.people = {"okafor": "teacher", "wei": "student", "test": "student_view"}
    release(room, work, "unqualified"), later()
    assert seats() == {"Okafor": "teacher", "Wei": "student"}
    assert (canvas.cells["a1", "wei"].attempts, canvas.cells["a1", "wei"].grade) == (1, 0)

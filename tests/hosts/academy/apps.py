from django.apps import AppConfig

from cies_app.signals import grade_changed


def enter_in_gradebook(assignment_id, student_id, submission, **_):
    from tests.hosts.academy.models import Result

    place = {"member_id": student_id, "task": assignment_id}
    if submission is None:
        Result.objects.filter(**place).delete()
    else:
        decision = submission.decision
        Result.objects.update_or_create({"grade": decision.level_name or decision.grade}, **place)


class AcademyConfig(AppConfig):
    name = "tests.hosts.academy"

    def ready(self):
        grade_changed.connect(enter_in_gradebook)

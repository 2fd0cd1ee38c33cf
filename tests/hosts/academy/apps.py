from django.apps import AppConfig

from cies_app.signals import grade_released


def enter_in_gradebook(submission, decision, **_):
    from tests.hosts.academy.models import Result

    grade = {"grade": decision.level_name or decision.grade}
    Result.objects.update_or_create(grade, member=submission.student, task=submission.assignment_id)


class AcademyConfig(AppConfig):
    name = "tests.hosts.academy"

    def ready(self):
        grade_released.connect(enter_in_gradebook)

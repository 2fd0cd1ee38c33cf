"""Sample rounds of teaching evaluation. Every rating in them is drawn at random, and marked so."""

import csv
import io
from datetime import timedelta
from random import Random

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from cies_app.models import Group, Round, TeachingUnit
from cies_app.services.teaching_evaluation import past_ratings, raters, rating, rounds
from cies_app.services.teaching_evaluation.indices import current_index
from cies_app.services.teaching_evaluation.scale import LEVELS
from cies_app.standalone.demo.seed import EXPERT, NEW_STUDENT, TEACHER, sample_course

# Each with its days ago and the step, from 0 to 4, around which its ratings are drawn. The first
# has too few ratings for a model, so both kinds of score can be seen.
PAST_ROUNDS = [
    ("Sample round 1", 360, 2.3),
    ("Sample round 2", 240, 2.6),
    ("Sample round 3", 120, 3),
]
RATERS_OF_A_COURSE = [Group.EXPERT] * 2 + [Group.PEER] * 2 + [Group.STUDENT] * 12
OPEN_ROUND = "Sample round 4"
OPEN_ROUND_STEP = 3.1


def add_past_rounds() -> None:
    """Those that are missing, until the sample round has opened. Then a removed one stays away."""
    teacher, unit = _teacher_and_unit()
    present = set(Round.objects.filter(unit=unit).values_list("name", flat=True))
    codes = [item.code for item in current_index(teacher, unit).items]
    for name, days, step in PAST_ROUNDS:
        if present & {name, OPEN_ROUND}:
            continue
        random, sheet = Random(name), io.StringIO()
        writer = csv.DictWriter(sheet, ["course", "teacher", "role", *codes, rating.OVERALL])
        writer.writeheader()
        for offer in rounds.courses_to_evaluate(teacher, unit):
            for group in RATERS_OF_A_COURSE:
                about = {"course": offer.name, "teacher": TEACHER, "role": group}
                writer.writerow({**about, **_drawn(random, codes, step)})
        file = ContentFile(sheet.getvalue().encode(), "sample.csv")
        held_on = timezone.localdate() - timedelta(days)
        past_ratings.bring_in(teacher, unit, name, held_on, file, synthetic=True)


@transaction.atomic
def open_sample_round() -> None:
    """The printed expert and student still have their forms to fill in, and the rest have none."""
    teacher, unit = _teacher_and_unit()
    if Round.objects.filter(unit=unit, name=OPEN_ROUND).exists():
        return
    keys = [offer.key for offer in rounds.courses_to_evaluate(teacher, unit)]
    round = rounds.open_round(teacher, unit, OPEN_ROUND, keys, synthetic=True)
    raters.name_rater(teacher, round, str(User.objects.get(username=EXPERT).pk), Group.EXPERT)
    random = Random(OPEN_ROUND)
    for student in User.objects.filter(username__regex=rf"^{NEW_STUDENT}\d+$").order_by("username"):
        for task in rating.open_tasks(student):
            if task.evaluation.round == round:
                levels = _drawn(random, task.codes[:-1], OPEN_ROUND_STEP)
                rating.rate(student, task.evaluation.pk, levels)


def _teacher_and_unit() -> tuple[User, TeachingUnit]:
    return User.objects.get(username=TEACHER), sample_course("criteria").unit


def _drawn(random: Random, codes: list[str], step: float) -> dict[str, float]:
    """Each rater is harsh or mild throughout, and each indicator a strength or a weakness."""
    leaning = random.gauss(step, 0.45)
    steps = {code: random.gauss(leaning + Random(code[0]).gauss(0, 0.4), 0.5) for code in codes}
    steps[rating.OVERALL] = random.gauss(sum(steps.values()) / len(steps), 0.25)
    return {code: LEVELS[min(max(round(each), 0), 4)] for code, each in steps.items()}

"""The five levels that a rater chooses from, which are also the five grades."""

import numpy as np
from django.utils.translation import pgettext_lazy

from grading.teaching.grades import PUBLISHED_LEVELS, Grading

# No figure is made from fewer.
FEWEST_STUDENTS = 5

LEVELS = PUBLISHED_LEVELS
GRADES = {
    "poor": pgettext_lazy("level of teaching", "Poor"),
    "weak": pgettext_lazy("level of teaching", "Weak"),
    "fair": pgettext_lazy("level of teaching", "Fair"),
    "good": pgettext_lazy("level of teaching", "Good"),
    "excellent": pgettext_lazy("level of teaching", "Excellent"),
}


def grade_of(score: float) -> str:
    """The level nearest to the score as pages show it. Half way, the teacher gets the higher."""
    level = Grading.of(np.array(LEVELS), LEVELS).grade(np.array(round(score, 2)))
    return list(GRADES)[LEVELS.index(level)]

"""A verdict's reasons and checks, with the delivery checks that were met set apart."""

from typing import Any

from grading.assessment import Assessment
from grading.judging.content import CONTENT_CHECKS


def checks_of(result: Assessment) -> dict[str, Any]:
    passed = [each for each in result.checks if each.met and each.measure not in CONTENT_CHECKS]
    folded = {each.message for each in passed}
    return {
        "passed_checks": passed,
        "other_checks": [each for each in result.checks if each not in passed],
        "reasons": [each for each in result.reasons if each not in folded],
    }

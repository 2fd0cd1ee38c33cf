"""Which method a model uses, and what it reads, in plain words."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cies_app.models import CourseModel
from grading.network.columns import CONTENT_SIGNALS

METHODS = {
    "network": gettext_lazy("a neural network that follows a talk second by second"),
    "regression": gettext_lazy("a weighted sum of what is measured over the whole talk"),
    "blend": gettext_lazy(
        "the average of two methods: a neural network that follows a talk second by second, "
        "and a weighted sum of what is measured over the whole talk"
    ),
}


def method_of(
    model: CourseModel | None, marks_model: CourseModel | None, key: str
) -> dict[str, Any]:
    """Of its verdicts, and of its proposals for the scale or the row with this key."""
    try:
        found = _of_verdicts(model.figures) if model else {}
        for each in filter(None, (model, marks_model)):
            found |= _of_levels(each.figures, key)
    except (AttributeError, KeyError, TypeError):
        # An uploaded card may hold anything, and the page must still open to take it away.
        return {}
    return found


def _of_verdicts(card: dict[str, Any]) -> dict[str, Any]:
    # A card from before there was a choice names no method.
    method = METHODS[card.get("method", "network")]
    sentences = [_("Its verdicts come from %(method)s.") % {"method": method}]
    if card.get("auc_by_method"):
        sentences.append(_("CIES chose this after testing the alternatives on graded work."))
    reads_points = any(name in card.get("signals", ()) for name in CONTENT_SIGNALS)
    if reads_points or card.get("wording_effect"):
        sentences.append(_("It goes by what is said as well as by the delivery."))
    else:
        sentences.append(_("It goes by the delivery alone."))
    return {"method_sentences": sentences}


def _of_levels(card: dict[str, Any], key: str) -> dict[str, Any]:
    if not ((scale := card.get("scales", {}).get(key)) and scale["proposed"]):
        return {}
    sentence = _("The model in use proposes this from %(method)s.")
    return {"level_method": sentence % {"method": METHODS[scale.get("method", "network")]}}

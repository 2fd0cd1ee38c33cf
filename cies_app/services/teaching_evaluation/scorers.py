"""How a round's ratings become scores: by the unit's own model, or else by a weighted mean."""

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from django.db.models import Q

from cies_app.models import Appraisal, Evaluation, IndexVersion, RatingPool, Round
from cies_app.models.teaching import Rating, rating_order
from cies_app.services.teaching_evaluation.figures import Floats, Scorer, completed
from cies_app.services.teaching_evaluation.scale import LEVELS
from grading.teaching.model import MIN_ROWS, TeachingModel, fit

# Bounds the time that closing takes. The newest rounds' ratings are taken first.
MAX_TRAINING_ROWS = 4000


def scorer_for(round: Round) -> tuple[Scorer, dict[str, Any]]:
    """Also what reports say about it, to be stored as the round's `method`."""
    examples = list(islice(_examples(round), MAX_TRAINING_ROWS))
    method = {"overall_ratings": len(examples), "needed": MIN_ROWS}
    overall = np.array([level for (_, level), *_ in examples])
    if len(examples) < MIN_ROWS or not np.ptp(overall):
        mean = {"basis": "weighted_mean", "synthetic": False, "card": None}
        return partial(_weighted_mean, round.index), {**method, **mean}
    # A rating that names nobody stands alone.
    teachers = [teacher or row for row, (_, teacher, _) in enumerate(examples)]
    model = fit(
        completed(np.array([levels for (levels, _), *_ in examples], float)),
        overall,
        [item.code for item in round.index.items],
        levels=LEVELS,
        teachers=teachers if any(teacher for _, teacher, _ in examples) else None,
        settle=False,
    )
    synthetic = any(source.synthetic for *_, source in examples)
    learnt = {"basis": "model", "synthetic": synthetic, "card": model.card.as_dict()}
    return partial(_predicted, model), {**method, **learnt}


def _examples(round: Round) -> Iterator[tuple[Rating, Hashable, Round]]:
    """The unit's overall ratings on the same questions. Other open rounds give nothing away."""
    sources = Round.objects.filter(Q(state=Round.State.CLOSED) | Q(pk=round.pk), unit=round.unit)
    for source in sources.select_related("index"):
        if source.index.questions != round.index.questions:
            continue
        evaluations = Evaluation.objects.filter(round=source).only("teacher", "teacher_name")
        teacher_of = {each.pk: each.person for each in evaluations}
        pools = RatingPool.objects.filter(round=source).values_list("ratings", "evaluation")
        named = Appraisal.objects.filter(evaluation__round=source, rating__isnull=False)
        given = [
            *((each, evaluation) for pool, evaluation in pools for each in pool),
            *named.values_list("rating", "evaluation"),
        ]
        # Sorted so that the same ratings give the same model, then shuffled so that the limit
        # does not cut off the highest.
        rated = [(each, teacher_of.get(of, ())) for each, of in given if each[1] is not None]
        rated.sort(key=lambda each: (rating_order(each[0]), each[1]))
        for place in np.random.default_rng(0).permutation(len(rated)):
            rating, teacher = rated[place]
            yield rating, teacher, source


def _weighted_mean(index: IndexVersion, rows: Floats) -> tuple[Floats, Floats]:
    return rows @ np.array([item.share for item in index.items]), np.zeros(len(rows))


def _predicted(model: TeachingModel, rows: Floats) -> tuple[Floats, Floats]:
    found = model.predict(rows)
    # At the ends of the scale one side is cut short.
    return found.scores, np.maximum(found.high - found.scores, found.scores - found.low)

"""From the probabilities of a point's passages to its status. Loads no model."""

from collections.abc import Sequence

from grading.findings import Finding, Passage, Status

# Of the probability that the point is covered. Between the two, the teacher is asked.
COVERED_FROM = 0.65
MISSING_UP_TO = 0.15
# Of the probability that a passage contradicts the point.
CONTRADICTED_FROM = 0.5
# A denial stands unless some passage is this likely to make the point.
MAX_COVERED_BESIDE_DENIAL = 0.4
# A talk that makes the point and also denies it this clearly is left to the teacher.
CONFLICT_FROM = 0.8


def decide(point: str, passages: Sequence[Passage]) -> Finding:
    """A slide answers only where the speech neither makes the point nor denies it."""
    status, best = _status([each for each in passages if not each.on_slide])
    shown, slide = _status([each for each in passages if each.on_slide])
    if slide and (not best or (shown == "covered" and status in ("missing", "unsure"))):
        status, best = shown, slide
    if not best:
        return Finding(point, "missing", 0.0)
    read = [each.covered for each in passages if each.on_slide == best.on_slide]
    probability = max((each for each in read if each is not None), default=None)
    others = sorted((each for each in passages if each is not best), key=_covered, reverse=True)
    where = best.start, best.end, best.quote, best.on_slide
    return Finding(point, status, probability, *where, (best, *others))


def _status(passages: Sequence[Passage]) -> tuple[Status, Passage | None]:
    if not passages:
        return "missing", None
    clear = [each for each in passages if not each.unclear]
    covering = [each for each in clear if _covered(each) >= COVERED_FROM]
    denial = max(clear, key=_contradicted, default=Passage(""))
    if covering:
        best = _narrowest(max(covering, key=_covered), covering)
        # Half of a point, read without its other half, can look like a denial.
        conflict = _contradicted(denial) >= CONFLICT_FROM
        is_part = any(denial.quote in each.quote for each in covering)
        return "unsure" if conflict and not is_part else "covered", best
    likeliest = max(passages, key=_covered)
    denials = [each for each in clear if _contradicted(each) >= CONTRADICTED_FROM]
    if denials and _covered(likeliest) <= MAX_COVERED_BESIDE_DENIAL:
        return "contradicted", _narrowest(denial, denials)
    if _covered(likeliest) > MISSING_UP_TO:
        return "unsure", likeliest
    if unclear := [each for each in passages if each.unclear]:
        return "unsure", max(unclear, key=_covered)
    return "missing", likeliest


def _narrowest(best: Passage, passages: Sequence[Passage]) -> Passage:
    """A part of the best passage that says the same is quicker to check."""
    return min((each for each in passages if each.quote in best.quote), key=lambda p: len(p.quote))


def _covered(passage: Passage) -> float:
    return passage.covered or 0.0


def _contradicted(passage: Passage) -> float:
    return passage.contradicted or 0.0

"""From the probabilities of a point's passages to its status. Loads no model."""

from collections.abc import Sequence

from grading.findings import Finding, Passage, Status

# Of the probability that the point is covered. Between the two, the teacher is asked.
COVERED_FROM = 0.65
MISSING_UP_TO = 0.12
# Of the probability that a passage contradicts the point.
CONTRADICTED_FROM = 0.6
# A denial too doubtful to count must not fail the point as missing either.
DOUBTFUL_DENIAL_FROM = 0.4
# A talk that is this likely to make the point as well as deny it is left to the teacher.
MAX_COVERED_BESIDE_DENIAL = 0.55


def decide(point: str, passages: Sequence[Passage]) -> Finding:
    """A slide answers only where the speech neither makes the point nor denies it."""
    if not passages:
        return Finding(point, "missing", 0.0)
    spoken, shown = ([p for p in passages if p.on_slide == on_slide] for on_slide in (False, True))
    status, best = _status(spoken or shown)
    if shown and status in ("missing", "unsure") and (slide := _status(shown))[0] == "covered":
        status, best = slide
    probability = _probability(shown if best.on_slide else spoken)
    others = sorted((each for each in passages if each is not best), key=_covered, reverse=True)
    where = best.start, best.end, best.quote, best.on_slide
    return Finding(point, status, probability, *where, (best, *others))


def _probability(passages: Sequence[Passage]) -> float | None:
    """That the point is made in one passage and denied in none."""
    if all(each.covered is None for each in passages):
        return None
    return round(max(map(_covered, passages)) * (1 - max(map(_contradicted, passages))), 4)


def _status(passages: Sequence[Passage]) -> tuple[Status, Passage]:
    clear = [each for each in passages if not each.unclear]
    undenied = 1 - max(map(_contradicted, passages))
    if covering := [each for each in clear if _covered(each) * undenied >= COVERED_FROM]:
        return "covered", _narrowest(max(covering, key=_covered), covering)
    likeliest = max(passages, key=_covered)
    if denials := [each for each in clear if _contradicted(each) >= CONTRADICTED_FROM]:
        if _covered(likeliest) > MAX_COVERED_BESIDE_DENIAL:
            return "unsure", likeliest
        return "contradicted", _narrowest(max(denials, key=_contradicted), denials)
    if _covered(likeliest) * undenied > MISSING_UP_TO:
        return "unsure", likeliest
    if doubts := [p for p in passages if p.unclear or _contradicted(p) >= DOUBTFUL_DENIAL_FROM]:
        return "unsure", max(doubts, key=_covered)
    return "missing", likeliest


def _narrowest(best: Passage, passages: Sequence[Passage]) -> Passage:
    """A part of the best passage that says the same is quicker to check."""
    return min((each for each in passages if each.quote in best.quote), key=lambda p: len(p.quote))


def _covered(passage: Passage) -> float:
    return passage.covered or 0.0


def _contradicted(passage: Passage) -> float:
    return passage.contradicted or 0.0

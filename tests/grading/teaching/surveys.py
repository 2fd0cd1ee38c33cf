"""Made-up ratings whose truth is known."""

import numpy as np

COLUMNS = ["Clarity", "Pace", "Feedback", "Fairness"]


def survey(rows, seed=0):
    """Whole ratings from 1 to 5; the overall rating mostly follows the first two."""
    rng = np.random.default_rng(seed)
    opinion = rng.uniform(1, 5, (rows, 1))
    ratings = np.rint(opinion + rng.normal(0, 0.7, (rows, len(COLUMNS)))).clip(1, 5)
    overall = np.rint(ratings @ [0.6, 0.3, 0.1, 0] + rng.normal(0, 0.25, rows)).clip(1, 5)
    return ratings, overall


def as_text(ratings, overall):
    lines = [",".join(f"{cell:g}" for cell in row) for row in np.column_stack([ratings, overall])]
    return "\n".join([",".join([*COLUMNS, "Overall"]), *lines, ""])

"""A teaching model's card, scores and comparison, as a person reads them in a terminal."""

from collections.abc import Sequence
from math import isnan
from statistics import stdev
from typing import TYPE_CHECKING

from grading.commands.terminal import print_table, printable
from grading.teaching.card import TeachingCard
from grading.teaching.figures import Figures
from grading.teaching.model import Prediction

if TYPE_CHECKING:
    from grading.teaching.experiments.comparison import Comparison


def print_card(card: TeachingCard) -> None:
    shares = ", ".join(f"{name} {share:.0%}" for name, share in card.shares.items())
    print(f"Fitted on {card.rows} rows of {printable(', '.join(card.columns))}.")
    print(f"Chosen: {card.method}" + (f" of {shares}." if len(card.shares) > 1 else "."))
    rows = [(row.method, *_cells(row)) for row in card.comparison]
    rows.append(("this model", *_cells(Figures(card.method, card.rmse, card.r, card.accuracy))))
    if card.varied and card.varied_rows < card.rows:
        rows.append((f"  on the {card.varied_rows} rows whose answers vary", *_cells(card.varied)))
    print_table(
        f"On rows not trained on ({card.folds} folds)", ("method", "RMSE", "R", "grades"), rows
    )
    print(f"Its {card.stated_coverage:.0%} intervals held {card.coverage:.1%} of those ratings.")
    floors = zip(card.grades[1:], card.grade_edges, strict=True)
    bands = ", ".join(f"{grade:g} from {edge:g}" for grade, edge in floors)
    print(f"Grades: {card.grades[0]:g}, then {bands}.")


def print_scores(rows: Sequence[int], prediction: Prediction) -> None:
    print(f"{'row':>6} {'score':>8} {'low':>8} {'high':>8} {'grade':>6}")
    for row, score, low, high, grade in zip(rows, *vars(prediction).values(), strict=True):
        cells = f"{score:>8.3f} {low:>8.3f} {high:>8.3f} {grade:>6g}"
        print(f"{row:>6} {'no ratings' if isnan(score) else cells}")


def print_comparison(comparison: "Comparison") -> None:
    for title, trials in ("Activations", comparison.activations), ("Sizes", comparison.sweep):
        print_table(
            f"{title}: RMSE on a part of the {comparison.training_rows} training rows",
            ("activation", "nodes", "plain ELM", "CS-ELM"),
            [
                (t.activation, str(t.hidden), f"{t.plain_elm:.3f}", f"{t.cs_elm:.3f}")
                for t in trials
            ],
        )
    plain, searched = comparison.plain_settings, comparison.search_settings
    print(f"The plain ELM takes {plain.hidden} {plain.activation} nodes.")
    print(f"Each search tries {searched.budget} layers of {searched.hidden} {searched.activation}.")
    print_table(
        f"On {comparison.test_rows} test rows; * on those whose answers vary",
        ("method", "RMSE", "sd", "R", "grades", "RMSE*", "R*", "grades*"),
        [
            (
                result.method,
                (cells := _cells(result.all_rows))[0],
                f"{stdev(result.rmses):.3f}" if len(result.rmses) > 1 else "",
                *cells[1:],
                *(_cells(result.varied_rows) if result.varied_rows else ()),
            )
            for result in comparison.results
        ],
    )
    among_varied = comparison.varied_coverage
    print(
        f"The default fit's intervals held {comparison.coverage:.1%} of the ratings"
        + ("." if among_varied is None else f", and {among_varied:.1%} of the varied rows'.")
    )


def _cells(row: Figures) -> tuple[str, str, str]:
    return f"{row.rmse:.3f}", "none" if row.r is None else f"{row.r:.3f}", f"{row.accuracy:.1%}"

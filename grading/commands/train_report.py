"""A trained model's card, as a person reads it in a terminal."""

from grading.commands.terminal import print_table
from grading.network.card import Compared, ModelCard

SUMMARY = """\
Trained on {videos} videos of {students} students, of which {qualified} are qualified.
On students not trained on ({folds} folds):
  balanced accuracy  {balanced_accuracy:.2f}  \
(95% interval {balanced_accuracy_interval[0]:.2f} to {balanced_accuracy_interval[1]:.2f})
  accuracy           {accuracy:.2f}
  kappa              {kappa:.2f}
  area under ROC     {auc:.2f}
  calibration error  {calibration_error:.2f}
  graded qualified, proposed unqualified  {confusion[qualified][unqualified]}
  graded unqualified, proposed qualified  {confusion[unqualified][qualified]}"""
ON_SCALE = "  quadratic weighted kappa on the scale   {:.2f}  (95% interval {:.2f} to {:.2f})"
METHODS = {
    "network": "the CNN-LSTM",
    "regression": "the regression on the whole talk",
    "blend": "a blend of the CNN-LSTM and the regression on the whole talk",
}
IN_USE = """\
Its verdicts come from {}.
  area under ROC: CNN-LSTM {network:.2f}, regression {regression:.2f}, blend {blend:.2f}"""


def print_card(card: ModelCard) -> None:
    print(SUMMARY.format(**card.as_dict()))
    for scale in card.scales.values():
        print(ON_SCALE.format(scale.weighted_kappa, *scale.weighted_kappa_interval))
    if card.auc_by_method:
        print(IN_USE.format(METHODS[card.method], **card.auc_by_method))
    if card.comparison:
        header = "method", "balanced", "95% interval", "accuracy", "kappa", "AUC"
        print_table("Variants, on the same folds", header, map(_cells, card.comparison))


def _cells(row: Compared) -> tuple[str, ...]:
    interval = "{:.2f} to {:.2f}".format(*row.balanced_accuracy_interval)
    others = (f"{figure:.2f}" for figure in (row.accuracy, row.kappa, row.auc))
    return row.method, f"{row.balanced_accuracy:.2f}", interval, *others

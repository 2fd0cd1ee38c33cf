import subprocess
import sys

import numpy as np
import pytest
import torch

from grading.network.head import Head
from grading.network.inputs import COLUMNS
from grading.network.training.learning import TrainableHead
from tests.synthetic_features import class_model, features


def a_head(recurrent=True):
    torch.manual_seed(0)
    head = TrainableHead(torch.rand(len(COLUMNS)).numpy(), recurrent)
    for weights in head.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    return head


@pytest.mark.parametrize("recurrent", [True, False])
def test_judging_gives_the_logits_that_training_saw(recurrent):
    head, segments = a_head(recurrent), torch.randn(20, 8, len(COLUMNS))
    expected = head(segments).detach().numpy()
    assert expected.std() > 0.1
    np.testing.assert_allclose(head.frozen().logits(segments.numpy()), expected, atol=1e-5)


def test_weights_of_another_shape_are_refused():
    with pytest.raises(ValueError, match="another network"):
        Head.from_arrays(a_head().frozen().weights | {"output.bias": np.zeros(2)}, len(COLUMNS))


def test_judging_with_a_model_loads_no_torch(tmp_path):
    class_model().save(tmp_path)
    (tmp_path / "features").write_bytes(features().to_bytes())
    check = (
        "import sys, pathlib, grading; folder = pathlib.Path(sys.argv[1]); "
        "talk = grading.Features.from_bytes((folder / 'features').read_bytes()); "
        "print(grading.judge(talk, model=grading.load_model(folder)).basis, 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", check, tmp_path], text=True)
    assert printed.split() == ["model", "False"]

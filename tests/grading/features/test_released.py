"""The course model and the features that the first release stored."""

import json
import subprocess
import sys
import tarfile

import pytest

from grading import Features, judge, load_model
from grading.features.provenance import RELEASED_PARTS
from grading.versions import outdated

# As that release gave them, by the start of each submission's key.
PROBABILITIES = {
    "06e5b20a": 0.9799,
    "0edfc731": 0.0142,
    "19dfcb9e": None,
    "1df57e64": 0.851,
    "3c605209": 0.8115,
    "442bf755": 0.0631,
    "b91677de": 0.8878,
    "c317b7c3": 0.039,
}
# A process of its own, since the inputs are fixed once the network's modules are loaded.
WITH_OTHER_INPUTS = """
import json, pathlib, sys
from grading.network import columns
columns.INPUTS = ("face_size", *reversed(columns.INPUTS))
import grading

folder = pathlib.Path(sys.argv[1])
stored = {f.stem: grading.Features.from_bytes(f.read_bytes()) for f in folder.glob("*.features")}
old = grading.load_model(folder)
said = {key: grading.judge(each, model=old).probability for key, each in stored.items()}
examples = [grading.Example(stored[key], key, p > 0.5) for key, p in sorted(said.items()) if p]
grading.fit(examples).save(folder / "new")
new = grading.load_model(folder / "new")
print(json.dumps([said, {key: new.predict(each).probability for key, each in stored.items()}]))
"""


@pytest.fixture(scope="module")
def released(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(shared / "released/stored.tar.gz") as archive:
        for member in archive:
            *_, key, name = f"/{member.name}".split("/")
            if member.name.startswith("site/") and name.startswith(("features-", "model.")):
                name = f"{key[:8]}.features" if name.startswith("features") else name
                (folder / name).write_bytes(archive.extractfile(member).read())
    return folder


def stored(folder, key):
    return Features.from_bytes((folder / f"{key}.features").read_bytes())


def test_the_model_gives_the_features_the_probabilities_that_it_gave_then(released):
    model = load_model(released)
    for key, probability in PROBABILITIES.items():
        features = stored(released, key)
        assessment = judge(features, model=model)
        assert assessment.probability == pytest.approx(probability, abs=1e-4)
        assert features.made_by == model.card.made_by == RELEASED_PARTS
        assert {word.language for word in features.words} <= {"en"}
        assert "transcript" in outdated(features.made_by)
        assert judge(Features.from_bytes(features.to_bytes()), model=model) == assessment


def test_adding_and_reordering_signals_breaks_no_model_and_no_features(released):
    printed = subprocess.check_output([sys.executable, "-c", WITH_OTHER_INPUTS, released])
    by_old, by_new = json.loads(printed)
    assert {key: by_old[key] for key in PROBABILITIES} == pytest.approx(PROBABILITIES, abs=1e-4)

    # Here the added signal is gone again, and the others are back in their order.
    new = load_model(released / "new")
    assert "face_size" in new.card.signals
    for key in ("06e5b20a", "0edfc731"):
        assert new.predict(stored(released, key)).probability == pytest.approx(by_new[key], abs=0.1)


def test_the_model_outlives_a_new_speech_model(released):
    assert load_model(released).can_read(RELEASED_PARTS | {"transcript": "another"})

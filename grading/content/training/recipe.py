"""Which pairs the shipped judge learns from, and which are held out to choose its design."""

from dataclasses import replace
from pathlib import Path
from random import Random

from grading.content.training.corpus import (
    LabelledPair,
    evenly,
    read_argkp,
    read_semeval,
    synthetic_pairs,
)

# By the start of their names: three of SciEntsBank's modules, four of ArgKP's topics, and five
# synthetic ones.
HELD_OUT = (
    *("VB_", "MS_", "II_"),
    *("We should ban the use of child actors", "We should subsidize space exploration"),
    *("We should introduce compulsory voting", "We should abandon marriage"),
    *("Supply and demand", "Compare TCP", "How the heart", "Plate tectonics", "Ambition in"),
)


# Of ArgKP's held-out pairs, so that they do not outweigh the other sets'.
HELD_OUT_ARGUMENTS = 700
UNRELATED_PAIRS = 300
# Each round has its learning rate, and draws this many pairs of each set afresh.
RATES = (8e-4, 6e-4)
COUNTS = {"scientsbank": 4200, "matches": 1200, "others": 2400, "beetle": 900, "synthetic": 800}


def read_sets(folder: Path) -> dict[str, list[LabelledPair]]:
    """Only a fifth of ArgKP's pairs match, so those are drawn apart from the others."""
    arguments = read_argkp(folder / "argkp_train.csv")
    return {
        "scientsbank": read_semeval(folder / "scientsbank_train.jsonl"),
        "matches": [pair for pair in arguments if pair.label == "covered"],
        "others": [pair for pair in arguments if pair.label != "covered"],
        "beetle": read_semeval(folder / "beetle_train.jsonl"),
        "synthetic": synthetic_pairs(Random(0)),
    }


def is_held_out(pair: LabelledPair) -> bool:
    return pair.topic.startswith(HELD_OUT)


def drawn(sets: dict[str, list[LabelledPair]], random: Random) -> list[LabelledPair]:
    return [
        pair
        for name, count in COUNTS.items()
        for pair in evenly([each for each in sets[name] if not is_held_out(each)], count, random)
    ]


def held_out(sets: dict[str, list[LabelledPair]]) -> dict[str, list[LabelledPair]]:
    kept = {name: list(filter(is_held_out, pairs)) for name, pairs in sets.items()}
    arguments = kept["matches"] + kept["others"]
    random = Random(0)
    sets = {
        "SciEntsBank": kept["scientsbank"],
        "ArgKP": random.sample(arguments, min(len(arguments), HELD_OUT_ARGUMENTS)),
        "synthetic": kept["synthetic"],
    }
    # Most of what is read for a point that a talk leaves out is about something else.
    mixed = [random.sample(list(sets.values()), 2) for _ in range(UNRELATED_PAIRS)]
    sets["unrelated"] = [
        replace(random.choice(one), text=random.choice(other).text, label="missing")
        for one, other in mixed
    ]
    return sets

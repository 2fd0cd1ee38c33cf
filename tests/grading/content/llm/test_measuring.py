import json
from argparse import Namespace

import pytest

from grading import BadInput
from grading.commands.content import measure
from tests.language_models import stand_in


def test_the_command_measures_either_judge_and_counts_who_answered(tmp_path, monkeypatch, capsys):
    sheet = tmp_path / "pairs.csv"
    sheet.write_text(
        "point,text,label\n"
        "Loads make cracks grow.,Boil the dumplings well.,missing\n"
        "Loads make cracks grow.,Cracks grow under loads.,covered\n"
    )

    def figures(llm):
        measure(Namespace(pairs=str(sheet), adapter=None, llm=llm, json=True))
        return json.loads(capsys.readouterr().out)

    with pytest.raises(BadInput, match="CIES_LLM_URL"):
        figures(llm=True)
    answer = {"quote": "Boil the dumplings", "verdict": "missing"}
    with stand_in(lambda _: answer) as (server, asked):
        monkeypatch.setenv("CIES_LLM_URL", server.url)
        monkeypatch.setenv("CIES_LLM_MODEL", server.model)
        assert (figures(llm=False)["pairs"], asked) == (2, [])
        assert (figures(llm=True)["by_llm"], len(asked)) == (1, 2)

import re
import shutil
import subprocess
import sys
from gettext import GNUTranslations
from pathlib import Path

import pytest

from tests.recordings import require

ROOT = Path(__file__).parents[3]
CATALOGUE = "cies_app/locale/zh_Hans/LC_MESSAGES/django.po"
SOURCE = 'gettext("Hello, %(name)s.")\n'
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
ENTRY = '#, python-format\nmsgid "Hello, %(name)s."\nmsgstr "你好 %(name)s。"\n'


def translations(root, *options):
    require(shutil.which("msgfmt"), "gettext")
    command = [sys.executable, root / "scripts/translations", *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_every_message_is_translated_and_compiled():
    checked = translations(ROOT, "--check")
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_translations_keep_the_markup_and_the_blanks_that_scripts_fill():
    with (ROOT / CATALOGUE).with_suffix(".mo").open("rb") as file:
        messages = GNUTranslations(file)._catalog
    marks = re.compile(r"\{\w+\}|<[^>]*>|[<>\"]")
    del messages[""]
    for key, chinese in messages.items():
        english = key if isinstance(key, str) else key[0]
        assert sorted(marks.findall(chinese)) == sorted(marks.findall(english)), english


def test_no_translation_names_a_state_of_mind():
    states = "情绪|心情|自信|信心|紧张|焦虑|害羞|胆怯|注意力|专注|走神|分心"
    assert re.findall(states, (ROOT / CATALOGUE).read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("source", "entry", "complaint"),
    [
        (SOURCE + 'translatable("Goodbye.")\n', ENTRY, 'msgid "Goodbye."'),
        (SOURCE, ENTRY.replace("#,", "#, fuzzy,"), "fuzzy"),
        (SOURCE, ENTRY.replace("好 %(name)s", "好 %(nom)s"), "gettext refuses"),
        (SOURCE, ENTRY.replace("你好", "您好"), "stale"),
    ],
    ids=["missing", "fuzzy", "placeholder", "stale"],
)
def test_the_check_names_what_is_wrong(tmp_path, source, entry, complaint):
    for folder in ("scripts", "grading", Path(CATALOGUE).parent):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(ROOT / "scripts/translations", tmp_path / "scripts")
    (tmp_path / "grading/words.py").write_text(SOURCE)
    (tmp_path / CATALOGUE).write_text(HEADER + ENTRY, "utf-8")
    assert translations(tmp_path).returncode == 0

    (tmp_path / "grading/words.py").write_text(source)
    (tmp_path / CATALOGUE).write_text(HEADER + entry, "utf-8")
    checked = translations(tmp_path, "--check")
    assert checked.returncode == 1
    assert complaint in checked.stdout

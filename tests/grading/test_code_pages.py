# ruff: noqa: RUF001
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.code_pages import text_of

# Synthetic class lists.
READ = {
    "cp1252": "Hélène Lefèvre,Jürgen Größe,Begoña Muñoz,João Simões,Søren Kjær,Åsa Öberg,"
    "Niccolò Cantù,Anaïs O’Neil,Inês Araújo,Zoë Lévêque,Þórunn Guðmundsdóttir,1º – 20 €",
    "gbk": "张伟,王芳,李娜,陈静,欧阳娜娜,周婷,赵敏（一班）",
}
OTHERS = {
    "cp949": "김민수,이서연,박지훈,최유진,정하늘,물리학",
    "cp1251": "Анна,Олег Петров,Иванова,СМИРНОВА,Юлія,Ян",
    "cp1250": "Dvořák,Jiří,Kučera,Němec,Černý,Ondřej,Růžena,Kočí,Kamiński,Dębski,Petrović,Győző",
    "cp1254": "Yıldız,Şahin,Doğan,Ayşe,İpek,Işık,Çağrı,Gökçe Öztürk",
    "cp1253": "Νίκη,Μαρία Παππά",
    "cp932": "佐藤,山田太郎",
    "mac_roman": "José,Jörg,Peña,Müller",
}


def sheets(names):
    for count in (1, 2, 3):
        for chosen in combinations(names.split(","), count):
            yield "name;email\n" + "".join(f"{name};a@example.edu\n" for name in chosen)


@pytest.mark.parametrize("encoding", READ)
def test_western_and_chinese_sheets_are_read(encoding):
    assert [text for text in sheets(READ[encoding]) if text_of(text.encode(encoding)) != text] == []


@pytest.mark.parametrize("encoding", OTHERS)
def test_a_short_sheet_in_another_code_page_is_read_rightly_or_not_at_all(encoding):
    read = {text: text_of(text.encode(encoding)) for text in sheets(OTHERS[encoding])}
    assert {text: got for text, got in read.items() if got not in (text, None)} == {}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_unicode_is_read_whatever_it_says(text):
    assert {text_of(text.encode(each)) for each in ("utf-8", "utf-8-sig", "utf-16")} == {text}

"""Whose a file is, going by its name and those of its folders. In doubt it is nobody's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from cies_app.adapter import User, get_adapter
from cies_app.models import Course, ImportEntry

Note = ImportEntry.Note

# Full Name_123456_assignsubmission_file, as a folder or before the student's own file name.
MOODLE = re.compile(r"(.+?)_\d+_assignsubmission_", re.IGNORECASE)
# lastfirst_LATE_12345_67890_, before the student's own file name.
CANVAS = re.compile(r"(\S+?)_(?:late_)?\d+_\d+_", re.IGNORECASE)
FIELD_SEPARATOR = re.compile(r"\s[-\u2013]\s")
# The accents of Latin, Greek and Cyrillic. In other scripts a mark makes another letter.
ACCENTS = re.compile(r"[\u0300-\u036f]")
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
# A shorter number in a file's name is more likely a year or a count than a student's.
SHORTEST_CODE = 5
MAX_WORDS_IN_A_NAME = 8


@dataclass(frozen=True)
class Student:
    key: str
    name: str
    logins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Match:
    note: Note
    candidates: frozenset[str] = frozenset()

    @property
    def student(self) -> str | None:
        return min(self.candidates) if self.note in (Note.NAME, Note.LOGIN) else None


def students_of(course: Course) -> dict[str, User]:
    return {str(user.pk): user for user in get_adapter().students_in(course.key)}


def _words(text: str) -> list[str]:
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(PLAIN_LETTERS)
    runs = groupby(plain, lambda character: unicodedata.category(character)[0] in "LMN")
    return ["".join(run) for is_word, run in runs if is_word]


def _orders(text: str) -> set[str]:
    """Without spaces, as Canvas and Chinese write names, and with the family name at either end."""
    words = _words(text)
    turns = range(min(len(words), MAX_WORDS_IN_A_NAME))
    return {"".join(words[turn:] + words[:turn]) for turn in turns}


def _runs(text: str) -> Iterator[str]:
    words = _words(text)
    for first in range(len(words)):
        for last in range(first, min(first + MAX_WORDS_IN_A_NAME, len(words))):
            yield "".join(words[first : last + 1])


class Matcher:
    def __init__(self, students: Iterable[Student]) -> None:
        self._names: dict[str, set[str]] = defaultdict(set)
        self._logins: dict[str, set[str]] = defaultdict(set)
        self._name_words: dict[str, set[str]] = defaultdict(set)
        self._searched: dict[str, str] = {}
        for student in students:
            spelled_out = unicodedata.normalize("NFC", student.name).lower().translate(SPELLED_OUT)
            for form in _orders(student.name) | _orders(spelled_out):
                self._names[form].add(student.key)
            for word in _words(student.name):
                self._name_words[word].add(student.key)
            for login in student.logins:
                for form in {"".join(_words(each)) for each in (login, login.split("@")[0])} - {""}:
                    self._logins[form].add(student.key)
            # Without an email address's domain, which the whole class shares.
            own = [student.name, *(login.split("@")[0] for login in student.logins)]
            self._searched[student.key] = " ".join(_words(" ".join(own)))

    @classmethod
    def of(cls, users: Iterable[User], course: Course) -> Self:
        adapter = get_adapter()
        ids = adapter.student_ids_in(course.key)
        return cls(
            Student(str(user.pk), adapter.name_of(user), (*_logins(user), ids.get(user.pk, "")))
            for user in users
        )

    def match(self, path: str) -> Match:
        parts = [re.sub(r"\.zip$", "", part, flags=re.IGNORECASE) for part in path.split("/")]
        parts[-1] = re.sub(r"\.[a-z0-9]{2,5}$", "", parts[-1], flags=re.IGNORECASE)
        # An export's prefix comes from the account, and what follows it is the student's choice.
        for part in parts:
            if moodle := MOODLE.match(part):
                return self._whole([moodle[1]]) or self._in_part([moodle[1]])
        plain = parts
        if canvas := CANVAS.match(parts[-1]):
            if found := self._whole([canvas[1]]):
                return found
            # Phones name files so too: VID_20270102_101500_1.
            plain = parts[:-1]
        fields = [field for part in plain for field in FIELD_SEPARATOR.split(part)]
        codes = [run for part in plain for run in _runs(part) if self._is_code(run)]
        return self._whole(plain + fields + codes) or self._in_part(parts)

    def named(self, name: str) -> str | None:
        """The one student with this name or sign-in name. Unlike a path, it has no extension."""
        return found.student if (found := self._whole([name])) else None

    def search(self, typed: str) -> Match:
        """As `named`, or else those who have each typed word within their name or sign-in name."""
        if whole := self._whole([typed]):
            return whole
        words = _words(typed)
        found = frozenset(
            key for key, text in self._searched.items() if words and all(w in text for w in words)
        )
        return Match(Note.PARTIAL if found else Note.NOBODY, found)

    def _is_code(self, run: str) -> bool:
        """A sign-in name such as s1024, which no other word in a file's name would resemble."""
        return run in self._logins and len(run) >= SHORTEST_CODE and any(map(str.isdigit, run))

    def _whole(self, texts: list[str]) -> Match | None:
        by_name = _owners(self._names, (form for text in texts for form in _orders(text)))
        joined = ["".join(_words(text)) for text in texts]
        # Of namesakes, a sign-in name or an ID beside the name says which is meant.
        by_code = _owners(self._logins, filter(self._is_code, joined))
        if len(by_code) == 1 and by_code < by_name:
            return Match(Note.LOGIN, by_code)
        known = [form for form in joined if form in self._logins or form in self._names]
        # "wei" is one student's sign-in name, and may be another's first name.
        found = by_name | _owners(self._logins, known) | _owners(self._name_words, known)
        if len(found) > 1:
            return Match(Note.SEVERAL_STUDENTS, found)
        return Match(Note.NAME if by_name else Note.LOGIN, found) if found else None

    def _in_part(self, texts: list[str]) -> Match:
        runs = [run for text in texts for run in _runs(text)]
        # Chinese and Japanese put no space between a name and what follows it.
        unspaced = [word for text in texts for word in _words(text) if not word.isascii()]
        inside = [form for word in unspaced for form in self._names if form in word]
        found = _owners(self._names, runs + inside) | _owners(self._logins, runs)
        found = found or _owners(self._name_words, runs)
        return Match(Note.PARTIAL if found else Note.NOBODY, found)


def _logins(user: User) -> tuple[str, ...]:
    return str(user.get_username()), getattr(user, user.get_email_field_name(), None) or ""


def _owners(index: dict[str, set[str]], forms: Iterable[str]) -> frozenset[str]:
    return frozenset(key for form in forms for key in index.get(form, ()))

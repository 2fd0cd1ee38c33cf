"""Whose a file is, going by its name and those of its folders. In doubt it is nobody's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from cies_app.adapter import User, get_adapter
from cies_app.models import Course, ImportEntry
from cies_app.services.imports.exports import Lms, Prefix, prefix_of

Note = ImportEntry.Note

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


def _parts(path: str) -> list[str]:
    parts = [re.sub(r"\.zip$", "", part, flags=re.IGNORECASE) for part in path.split("/")]
    parts[-1] = re.sub(r"\.[a-z0-9]{2,5}$", "", parts[-1], flags=re.IGNORECASE)
    return parts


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
        self._exact_logins: dict[str, set[str]] = defaultdict(set)
        self._name_words: dict[str, set[str]] = defaultdict(set)
        self._searched: dict[str, str] = {}
        for student in students:
            spelled_out = unicodedata.normalize("NFC", student.name).lower().translate(SPELLED_OUT)
            for form in _orders(student.name) | _orders(spelled_out):
                self._names[form].add(student.key)
            for word in _words(student.name):
                self._name_words[word].add(student.key)
            for login in {each for full in student.logins for each in (full, full.split("@")[0])}:
                if form := "".join(_words(login)):
                    self._logins[form].add(student.key)
                    self._exact_logins[login.casefold()].add(student.key)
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

    def match_all(self, paths: Sequence[str]) -> list[Match]:
        """Where each person has a folder, the names of the files in it are their own choice."""
        matches = [self.match(path) for path in paths]
        folders = [path.rpartition("/")[0] for path in paths]
        inside, beside = defaultdict(set), defaultdict(set)
        for folder, match in zip(folders, matches, strict=True):
            inside[folder].add(match.student)
            beside[folder.partition("/")[0]].add(folder)
        for at, (folder, match) in enumerate(zip(folders, matches, strict=True)):
            top, slash, _ = folder.partition("/")
            personal = slash and len(beside[top]) > 1 and len(inside[folder] - {None}) == 1
            if personal and match.student and not self._is_named(paths[at], match.student):
                matches[at] = Match(Note.PARTIAL, match.candidates)
        return matches

    def match(self, path: str) -> Match:
        parts = _parts(path)
        trusted = parts
        # An export's prefix comes from the account, and what follows it is the student's choice.
        for at, part in enumerate(parts):
            if (prefix := prefix_of(part)) is None:
                continue
            if prefix.lms is Lms.CANVAS and trusted is not parts:
                continue
            if found := self._owner(prefix):
                return found
            if prefix.lms is not Lms.CANVAS:
                return self._in_part([prefix.owner])
            # Phones and archives are named so too: VID_20270102_101500_1.
            trusted = trusted[:at]
        return self._plain(trusted) or self._in_part(parts)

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

    def _owner(self, prefix: Prefix) -> Match | None:
        if prefix.lms is Lms.BLACKBOARD:
            return self._after_title(prefix.owner.casefold().split("_"))
        if prefix.lms is Lms.BRIGHTSPACE:
            return self._whole(FIELD_SEPARATOR.split(prefix.owner))
        return self._whole([prefix.owner])

    def _after_title(self, pieces: list[str]) -> Match | None:
        """Both may hold underscores, so Talk_j_smith is not surely the work of smith."""
        logins = {at: "_".join(pieces[at:]) for at in range(1, len(pieces))}
        known = {at: login for at, login in logins.items() if login in self._exact_logins}
        found = _owners(self._exact_logins, known.values())
        if len(found) != 1:
            return Match(Note.SEVERAL_STUDENTS, found) if found else None
        at, login = min(known.items())
        clear = at == 1 or pieces[at - 1].isdigit() or self._is_code("".join(_words(login)))
        return Match(Note.LOGIN if clear else Note.PARTIAL, found)

    def _plain(self, parts: list[str]) -> Match | None:
        """A name that a person has typed, which must not point at anyone else too."""
        # Underscores before "… - Wei Zhang" are how an unknown system would put its prefix.
        split = [part for part in parts if "_" not in part.rpartition(" - ")[0]]
        fields = [field for part in split for field in FIELD_SEPARATOR.split(part)]
        runs = [run for part in parts for run in _runs(part)]
        found = self._whole([*parts, *fields, *filter(self._is_code, runs)])
        if found is None or found.student is None:
            return found
        indices = self._names, self._logins
        own = set(_runs(self._searched[found.student]))
        owners = (index.get(run, set()) for run in {*runs} - own for index in indices)
        others = frozenset().union(*(keys for keys in owners if found.student not in keys))
        return Match(Note.SEVERAL_STUDENTS, found.candidates | others) if others else found

    def _is_named(self, path: str, student: str) -> bool:
        """By an export or a folder, and not only by the file's own name."""
        parts = _parts(path)
        return any(map(prefix_of, parts)) or student in self._in_part(parts[:-1]).candidates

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

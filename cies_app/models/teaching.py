"""Rounds in which a unit evaluates its teaching, and the ratings that they collect."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import TypeAlias

from django.conf import settings
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cies_app.models.append_only import AppendOnly
from cies_app.models.courses import Course
from cies_app.models.units import TeachingUnit

# A level for each secondary indicator, in the index's order, and the overall level if given.
Rating: TypeAlias = tuple[Sequence[float | None], float | None]


def rating_order(rating: Rating) -> list[float]:
    """A level is None where a past rating leaves that question unanswered."""
    levels, overall = rating
    return [level or 0 for level in (*levels, overall)]


class Group(models.TextChoices):
    EXPERT = "expert", _("Expert")
    PEER = "peer", _("Peer")
    STUDENT = "student", _("Student")


@dataclass(frozen=True)
class Item:
    """A secondary indicator: one row of the form."""

    code: str
    text: str
    # Its share of the weighted mean.
    share: float


@dataclass(frozen=True)
class Indicator:
    code: str
    name: str
    weight: int
    items: list[Item]


class IndexVersion(AppendOnly):
    unit = models.ForeignKey(TeachingUnit, models.PROTECT, related_name="+")
    number = models.PositiveIntegerField()
    # For each primary indicator: its name, its weight and the texts of its items.
    definition = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["unit", "number"], name="cies_teaching_index_number")
        ]

    def __str__(self) -> str:
        return f"Index {self.number}"

    @property
    def is_ours(self) -> bool:
        """Every unit starts with CIES's wording, which alone has translations."""
        return self.number == 1

    @cached_property
    def indicators(self) -> list[Indicator]:
        worded = gettext if self.is_ours else str
        total = sum(part["weight"] for part in self.definition)
        indicators = []
        for letter, part in zip(ascii_uppercase, self.definition, strict=False):
            share = part["weight"] / total / len(part["items"])
            texts = enumerate(part["items"], 1)
            items = [Item(f"{letter}{number}", worded(text), share) for number, text in texts]
            indicators.append(Indicator(letter, worded(part["name"]), part["weight"], items))
        return indicators

    @property
    def items(self) -> list[Item]:
        return [item for indicator in self.indicators for item in indicator.items]

    @property
    def questions(self) -> list[str]:
        """Ratings can be trained on together only if they answer the same ones."""
        return [text for part in self.definition for text in part["items"]]


class Round(models.Model):
    class State(models.TextChoices):
        OPEN = "open", _("Open")
        # Takes no more ratings, and its reports are not stored yet.
        CLOSING = "closing", _("Closing")
        CLOSED = "closed", _("Closed")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    unit = models.ForeignKey(TeachingUnit, models.PROTECT, related_name="+")
    index = models.ForeignKey(IndexVersion, models.PROTECT, related_name="+")
    name = models.CharField(_("name"), max_length=100)
    state = models.CharField(max_length=20, choices=State, default=State.OPEN)
    held_on = models.DateField()
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    # Of the file, for a round that came in as past ratings.
    sheet_sha256 = models.CharField(max_length=64, blank=True)
    synthetic = models.BooleanField(default=False)
    # How its scores were made: see services.teaching.scorers.
    method = models.JSONField(null=True, blank=True)

    unit_id: int

    class Meta:
        ordering = ["-held_on", "-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["unit", "name"], name="cies_teaching_round_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def is_imported(self) -> bool:
        return bool(self.sheet_sha256)


class Evaluation(models.Model):
    """One teacher's teaching of one course, in one round."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="evaluations")
    # Past ratings may name a course or a teacher that the site does not know.
    course = models.ForeignKey(Course, models.SET_NULL, null=True, blank=True, related_name="+")
    course_name = models.CharField(max_length=255)
    teacher = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    teacher_name = models.CharField(max_length=400)
    students_asked = models.PositiveIntegerField(default=0)
    # Both are written once: the first when the round opens, the second when it closes.
    class_results = models.JSONField(default=list, blank=True)
    figures = models.JSONField(null=True, blank=True)

    round_id: uuid.UUID
    course_id: uuid.UUID | None
    teacher_id: object

    class Meta:
        ordering = ["course_name", "teacher_name", "id"]

    def __str__(self) -> str:
        return f"{self.course_name}, {self.teacher_name}"

    @property
    def person(self) -> tuple[str, str]:
        """The same for all evaluations of one teacher."""
        if self.teacher_id is None:
            return "name", self.teacher_name.casefold()
        return "account", str(self.teacher_id)


class Appraisal(models.Model):
    """An expert or peer who was named for an evaluation, and their rating once they give it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="appraisals")
    rater = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    rater_name = models.CharField(max_length=400)
    group = models.CharField(max_length=20, choices=Group)
    rating = models.JSONField(null=True, blank=True)
    comment = models.TextField(blank=True)

    evaluation_id: uuid.UUID

    class Meta:
        ordering = ["group", "rater_name"]
        constraints = [
            models.UniqueConstraint(fields=["evaluation", "rater"], name="cies_one_appraisal")
        ]

    def __str__(self) -> str:
        return f"Appraisal {self.pk}"

    @property
    def is_done(self) -> bool:
        return self.rating is not None


class Ballot(models.Model):
    """A student's right to answer once. It holds no answer, and goes when the round closes."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="ballots")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    used = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["evaluation", "student"], name="cies_one_ballot")
        ]

    def __str__(self) -> str:
        return f"Ballot {self.pk}"


class RatingPool(models.Model):
    """Nameless ratings, all in one row and sorted by their values.

    A row for each would betray its author even with a random key and no time, since databases
    keep rows in the order in which they came.
    """

    round = models.ForeignKey(Round, models.CASCADE, related_name="pools")
    # None for past ratings that name no teacher, and only train the model.
    evaluation = models.ForeignKey(
        Evaluation, models.CASCADE, null=True, blank=True, related_name="pools"
    )
    group = models.CharField(max_length=20, choices=Group)
    ratings = models.JSONField(default=list)
    size = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["evaluation", "group"], name="cies_one_rating_pool")
        ]

    def __str__(self) -> str:
        return f"Pool {self.pk}"

    def mix_in(self, ratings: Iterable[Rating]) -> None:
        self.ratings = sorted([*self.ratings, *ratings], key=rating_order)
        self.size = len(self.ratings)

"""The shapes that go in and out. The services hold the rules."""

from rest_framework import ISO_8601
from rest_framework import serializers as rest

from cies_app.api.courses.people import RowLeftOut
from cies_app.api.framework.fields import Person, Strict
from cies_app.models import Group
from cies_app.services.teaching_evaluation.past_sheet import Scale


class Unit(rest.Serializer):
    slug = rest.CharField()
    name = rest.CharField()


class Course(rest.Serializer):
    key = rest.CharField()
    name = rest.CharField()
    teachers = Person(many=True)


class Item(rest.Serializer):
    code = rest.CharField()
    text = rest.CharField()


class Indicator(rest.Serializer):
    code = rest.CharField()
    name = rest.CharField()
    weight = rest.IntegerField()
    items = Item(many=True)


class Index(rest.Serializer):
    version = rest.IntegerField(source="number")
    our_wording = rest.BooleanField(source="is_ours")
    indicators = Indicator(many=True)


class NewItem(Strict):
    code = rest.CharField(read_only=True)
    text = rest.CharField()


class NewIndicator(Strict):
    code = rest.CharField(read_only=True)
    name = rest.CharField()
    weight = rest.IntegerField()
    items = NewItem(many=True)


class NewIndex(Strict):
    version = rest.IntegerField()
    our_wording = rest.BooleanField(read_only=True)
    indicators = NewIndicator(many=True)


class Round(rest.Serializer):
    id = rest.UUIDField()
    unit = rest.CharField(source="unit.slug")
    name = rest.CharField()
    state = rest.CharField()
    held_on = rest.DateField(format=ISO_8601)
    index_version = rest.IntegerField(source="index.number")
    imported = rest.BooleanField(source="is_imported")
    synthetic = rest.BooleanField()
    method = rest.JSONField()


class PastRound(Round):
    kept = rest.IntegerField(source="came.kept")
    left_out = rest.JSONField(source="came.left_out")
    unused_columns = rest.JSONField(source="came.unused_columns")
    unused_rows = RowLeftOut(many=True, source="came.unused_rows")


class NewRound(Strict):
    name = rest.CharField()
    courses = rest.ListField(child=rest.CharField())
    ask_students = rest.BooleanField(default=True)


class PastRatings(Strict):
    name = rest.CharField()
    held_on = rest.DateField(input_formats=[ISO_8601])
    file = rest.FileField()
    scale = rest.ChoiceField(Scale.choices, default=Scale.LEVELS)
    group = rest.ChoiceField(Group.choices, default=Group.STUDENT)


class Rater(rest.Serializer):
    id = rest.UUIDField()
    evaluation = rest.UUIDField(source="evaluation_id")
    name = rest.CharField(source="rater_name")
    group = rest.CharField()
    done = rest.BooleanField(source="is_done")


class NewRater(Strict):
    rater = rest.CharField()
    group = rest.CharField()
    evaluations = rest.ListField(child=rest.UUIDField(), required=False, allow_empty=False)


class Evaluation(rest.Serializer):
    id = rest.UUIDField()
    course = rest.CharField(source="course_name")
    teacher = rest.CharField(source="teacher_name")


class Progress(Evaluation):
    students_asked = rest.IntegerField()
    students_answered_at_least = rest.IntegerField(source="answered")
    raters = Rater(source="appraisals", many=True)


class Task(rest.Serializer):
    id = rest.UUIDField(source="evaluation.pk")
    course = rest.CharField(source="evaluation.course_name")
    teacher = rest.CharField(source="evaluation.teacher_name")
    round = rest.CharField(source="evaluation.round.name")
    open = rest.BooleanField(source="evaluation.round.is_open")
    group = rest.CharField()
    done = rest.BooleanField()


class Form(Task):
    index = Index(source="evaluation.round.index")
    levels = rest.JSONField()
    comment = rest.CharField(source="appraisal.comment", default="")
    class_results = rest.JSONField()


class Rating(Strict):
    levels = rest.DictField(child=rest.FloatField())
    comment = rest.CharField(default="", allow_blank=True)


class Report(Evaluation):
    round = Round()
    figures = rest.JSONField()


class WholeReport(Report):
    index = Index(source="round.index")
    change = rest.JSONField()
    comments = rest.JSONField()

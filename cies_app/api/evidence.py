"""The shapes of an analysis. They list what goes out, so that nothing new in a result slips by."""

from typing import Any

from rest_framework import serializers as rest

from cies_app.api.fields import Sentences
from cies_app.models import Verdict


class Span(rest.Serializer):
    start = rest.FloatField()
    end = rest.FloatField()


class Remark(Span):
    message = rest.CharField()


class Problem(Remark):
    code = rest.CharField()


class Moment(Remark):
    kind = rest.CharField()


class Media(rest.Serializer):
    seconds = rest.FloatField()
    width = rest.IntegerField(allow_null=True)
    height = rest.IntegerField(allow_null=True)
    has_video = rest.BooleanField()
    has_audio = rest.BooleanField()


class Word(Span):
    word = rest.CharField()
    disfluency = rest.CharField(allow_null=True)


class ReadWord(Span):
    status = rest.CharField()
    written = rest.CharField(allow_null=True)
    heard = rest.CharField(allow_null=True)


class Check(rest.Serializer):
    measure = rest.CharField()
    value = rest.FloatField(allow_null=True)
    low = rest.FloatField(allow_null=True)
    high = rest.FloatField(allow_null=True)
    met = rest.BooleanField(allow_null=True)
    message = rest.CharField()


class Influence(Span):
    channel = rest.CharField()
    effect = rest.FloatField()


class Measured(rest.DictField):
    child = rest.FloatField(allow_null=True)


class Long(rest.ListField):
    def to_representation(self, stored: list[Any]) -> list[Any]:
        """As stored: an hour's words would take a second to go through field by field."""
        return stored


class Evidence(rest.Serializer):
    """What the recording holds. Times are seconds, and null is what was not measured."""

    media = Media()
    problems = Problem(many=True)
    measures = Measured()
    oral = Measured()
    oral_trained = Sentences(help_text="The oral scores that were learnt from people's ratings.")
    moments = Moment(many=True)
    transcript = Long(child=Word())
    reading = Long(child=ReadWord())
    timeline = rest.DictField(help_text="Lanes of a value a second, `slide_changes`, `segments`.")


class Assessment(Evidence):
    """While a verdict is hidden, all that would give it away is null or empty."""

    verdict = rest.ChoiceField(Verdict.values, allow_null=True)
    basis = rest.ChoiceField(["criteria", "model"], allow_null=True)
    probability = rest.FloatField(allow_null=True)
    doubt = rest.FloatField(allow_null=True)
    model_version = rest.CharField(allow_null=True)
    look_closely = Sentences()
    reasons = Sentences()
    checks = Check(many=True)
    advice = Check(many=True)
    influences = Influence(many=True)
    channel_effects = Measured()

from django.contrib.auth.models import AbstractUser
from django.db import models


class Member(AbstractUser):
    pass


class Seminar(models.Model):
    faculty = models.SlugField()
    topic = models.CharField(max_length=100)
    tutors = models.ManyToManyField(Member, related_name="seminars_led")
    members = models.ManyToManyField(Member, related_name="seminars")

    def __str__(self):
        return self.topic


class Result(models.Model):
    """The host's gradebook."""

    member = models.ForeignKey(Member, models.CASCADE)
    task = models.UUIDField()
    grade = models.CharField(max_length=40)

    def __str__(self):
        return self.grade

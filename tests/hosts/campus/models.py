import uuid

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class Person(AbstractBaseUser):
    """Has no username, first name, staff flag or permissions."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    email = models.EmailField(unique=True)
    known_as = models.CharField(max_length=100)

    USERNAME_FIELD = "email"
    objects = BaseUserManager()


class Module(models.Model):
    code = models.CharField(primary_key=True, max_length=10)
    title = models.CharField(max_length=100)

    def __str__(self):
        return self.title


class Registration(models.Model):
    person = models.ForeignKey(Person, models.CASCADE)
    module = models.ForeignKey(Module, models.CASCADE)
    lectures = models.BooleanField(default=False)

    def __str__(self):
        return f"{self.person} in {self.module}"

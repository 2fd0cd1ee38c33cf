"""Files whose rows are gone, until the storage has deleted them too."""

from django.db import models
from django.utils import timezone


class Leftover(models.Model):
    # In the private storage. A folder's ends with a slash.
    name = models.CharField(max_length=255)
    not_before = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.name

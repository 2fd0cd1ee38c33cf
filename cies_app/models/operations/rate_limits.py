"""The counts behind the rate limits."""

from django.db import models


class RateCount(models.Model):
    """How often somebody has done something in the period that ends at `ends_at`."""

    # A keyed hash, so that the table holds no name, address or mistyped password.
    key = models.CharField(primary_key=True, max_length=64)
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} until {self.ends_at}"

"""What ticks go on teaching a copy of their assignment, once the work that had them has expired."""

from collections.abc import Sequence

from cies_app.models import KeptTick, Submission, Tick
from cies_app.services.points.ticks import standing


def keep_ticks_on(expiring: Sequence[Submission]) -> None:
    ticks = standing(Tick.objects.filter(submission__in=expiring, submission__withdrawn=False))
    KeptTick.objects.bulk_create(
        KeptTick(
            assignment_id=tick.assignment_id,
            key=tick.key,
            status=tick.status,
            **{name: getattr(passage, name) for name in KeptTick.OF_THE_PASSAGE},
        )
        # Or their order would tell which were on one student's talk.
        for tick in sorted(ticks, key=lambda each: (each.key, each.passage.vector))
        if (passage := tick.passage).covered is not None
    )

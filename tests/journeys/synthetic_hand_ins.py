"""Adds hand-ins with synthetic features to a running site, beside the one with the given key.

They are noisy copies of its features. Those of `lively.mp4` have more gestures and a livelier
voice, which default criteria do not look at. The site's own worker gives the verdicts.
"""

import hashlib
import sys
from dataclasses import replace

import django
import numpy as np

django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.files.base import ContentFile  # noqa: E402

from cies_app.adapter import Role  # noqa: E402
from cies_app.models import Job, Submission  # noqa: E402
from cies_app.services import jobs  # noqa: E402
from cies_app.services.enrolment.courses import roster  # noqa: E402
from grading.features import Features  # noqa: E402

LIVELIER = {"gesturing": 0.6, "pitch_spread": 2.0, "loudness_spread": 4.0, "expressiveness": 2.0}


def varied(features, lively, random):
    def noisy(values):
        spread = np.nanstd(values.astype(float)) if np.isfinite(values).any() else 0
        return (values + random.normal(0, 0.3 * spread, values.shape)).astype(values.dtype)

    signals = {
        name: noisy(values) + np.float32(lively * LIVELIER.get(name, 0))
        for name, values in features.signals.items()
    }
    embeddings = {name: noisy(values) for name, values in features.embeddings.items()}
    return replace(features, signals=signals, embeddings=embeddings)


def add(key, count):
    real = Submission.objects.get(pk=key)
    assignment, features = real.assignment, Features.from_bytes(real.features.read())
    assignment.blind_share = 0
    assignment.save()
    random = np.random.default_rng(0)
    for number in range(count):
        student = User.objects.create(username=f"synthetic{number}-{key}")
        roster().enrol(assignment.course, student, Role.STUDENT)
        content = varied(features, number % 2, random).to_bytes()
        submission = Submission(
            assignment=assignment,
            student=student,
            synthetic=True,
            file_name="lively.mp4" if number % 2 else "flat.mp4",
            size=len(content),
            sha256=hashlib.sha256(content).hexdigest(),
        )
        submission.features.save("features", ContentFile(content))
        jobs.enqueue(submission, Job.Kind.RESCORE)


add(sys.argv[1], int(sys.argv[2]))

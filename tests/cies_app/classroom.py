"""People, courses and submissions in any state, for tests that need no analysis."""

import hashlib
import json
from dataclasses import replace
from io import BytesIO

from django.contrib.auth import get_user_model
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse
from PIL import Image
from safetensors.numpy import save_file

from cies_app.models import Job, Submission
from cies_app.services import review
from cies_app.services.recordings import slide_pictures
from cies_app.services.scoring import record_assessment, standard_for
from grading import assessment as engine
from grading.content.slides.titles import outline_from_titles
from grading.network.card import CARD_KEY, ModelCard

PLAYBACK = bytes(range(256)) * 4
TOO_SLOW = "Speak a little faster: your pace was 61 words a minute."
DARK = "The picture is too dark. Face a lamp or a window."
LONG_PAUSE = "You paused for 4 seconds here."

SLIDES = (
    engine.Slide(0.0, 1.0, "Pendulums\nThe <i>period</i> depends on length", "Pendulums", 0),
    engine.Slide(1.0, 12.5, "摆的周期\nGalileo timed a lamp", "摆的周期", 1),
    engine.Slide(12.5, 18.0, "Pendulums\nThe <i>period</i> depends on length", "Pendulums", 0),
)

RESULT = engine.Assessment(
    file="/worker/scratch/original",
    verdict="unqualified",
    basis="model",
    probability=0.137,
    reasons=(TOO_SLOW,),
    media=engine.Media(20.0, 640, 360, has_video=True, has_audio=True),
    problems=(engine.Problem("dark", 2.0, 5.0, DARK),),
    measures=engine.Measures(words_per_minute=61.0, speech_share=0.55, facing_camera=0.0),
    oral=engine.OralScores(fluency=6.4),
    transcript=(engine.Word("Pendulums", 0.5, 1.0), engine.Word("<b>swing.</b>", 1.0, 1.5)),
    checks=(engine.Check("words_per_minute", 61.0, 80, 210, False, "Pace: 61 is under 80."),),
    moments=(engine.Moment("long_pause", 12.5, 16.5, LONG_PAUSE),),
    timeline=engine.Timeline(
        speech=(1.0, 0.0, None, 0.5) * 5,
        words_per_minute=(61.0,) * 20,
        segments=(engine.SegmentScore(0, 10, 0.7), engine.SegmentScore(10, 20, 0.1)),
    ),
    presenter_region=None,
    model_version=None,
)


def person(login, name="", **fields):
    first, _, last = name.partition(" ")
    return get_user_model().objects.create_user(
        login, password="an old password", first_name=first, last_name=last, **fields
    )


def signed_in(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


def url(name, row=None):
    return reverse(f"cies:{name}", args=[getattr(row, "pk", row)] if row else [])


def waiting(assignment, student, playback=PLAYBACK):
    attempt = Submission.objects.filter(assignment=assignment, student=student).count() + 1
    original = b"the original, with its location"
    submission = Submission(
        assignment=assignment,
        student=student,
        attempt=attempt,
        file_name="talk.mp4",
        size=len(original),
        sha256=hashlib.sha256(original).hexdigest(),
    )
    submission.original.save("original", ContentFile(original))
    if playback:
        submission.playback_type = "video/mp4"
        submission.playback.save("playback.mp4", ContentFile(playback))
        submission.poster.save("poster.jpg", ContentFile(b"poster"))
    return submission


def with_slides(submission, slides=SLIDES, **changes):
    """Assessed, with a picture of its own colour for each distinct slide."""
    pictures = [slide_picture(number) for number in {slide.picture for slide in slides}]
    submission.slide_pictures.save("slides.zip", slide_pictures.packed(slides, pictures))
    return assess(submission, slides=slides, outline=outline_from_titles(slides), **changes)


def slide_picture(number):
    Image.new("RGB", (160, 90), (80 * number, 100, 200)).save(picture := BytesIO(), "JPEG")
    return picture.getvalue()


def assess(submission, standard=None, **changes):
    job = Job.objects.create(submission=submission, kind=Job.Kind.ANALYSE, state=Job.State.DONE)
    record_assessment(job, replace(RESULT, **changes), *(standard or standard_for(submission)))
    submission.refresh_from_db()
    return submission


def fail(submission):
    Job.objects.create(submission=submission, kind=Job.Kind.ANALYSE, state=Job.State.FAILED)
    submission.move_to(Submission.State.FAILED)
    return submission


def decide(teacher, submission, grade="unqualified", and_release=False, **options):
    seen, given = review.Seen.of(submission), review.Given(grade, **options)
    return review.decide(teacher, submission, seen, given, and_release=and_release)


def model_file(path, version="a1b2c3"):
    """A model's card without weights, which is all that the web process reads."""
    card = ModelCard(version, 40, 20, 21, 5, 0.9, 0.88, (0.76, 0.95), 0.8, 0.93, {}, 0, ())
    save_file({}, path, metadata={CARD_KEY: json.dumps(card.as_dict())})
    return path

"""The rows of an analysis in blocks. The plan is made up; tests/cluster/ analyses real blocks."""

import os
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cies_app.conf import setting
from cies_app.models import Job, Submission
from cies_app.services.jobs import enqueue
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.jobs import parts
from cies_app.workers.runtime import leases
from cies_app.workers.runtime.leases import MAX_ATTEMPTS, Lease, LeaseLost
from cies_app.workers.runtime.storing import discard_strays, stored
from grading.runtime import serialization

GRADING, SOUND = Job.Queue.GRADING, Job.Queue.SOUND
PLAN = {
    "blocks": [
        {"channel": channel, "start": start, "end": end}
        for start, end in [(0, 300), (300, 400)]
        for channel in ("picture", "sound")
    ]
}


def take(queue):
    return Lease.on_next(queue, "one")


def finish(lease):
    with stored(lease, ContentFile(serialization.to_bytes("what was found"), name="block")) as name:
        parts.finish_block(lease, name)


def split(submission):
    whole = enqueue(submission, Job.Kind.ANALYSE)
    parts.split(take(GRADING), {"language": "en", "block_seconds": setting("BLOCK_SECONDS")}, PLAN)
    return whole


def waiting():
    return list(Job.objects.filter(state="waiting").order_by("pk").values_list("kind", "block"))


def kept_blocks(tmp_path):
    return list(tmp_path.rglob("block-*"))


@pytest.fixture
def whole(new_submission):
    return split(new_submission())


def test_progress_adds_up_by_length_and_the_last_block_brings_the_gathering(whole):
    first, second = take(GRADING), take(GRADING)
    finish(second)
    first.renew(0.5)
    whole.refresh_from_db()
    assert (whole.state, whole.progress) == ("running", pytest.approx((100 + 150) / 800))
    assert Submission.objects.get().state == "analysing"

    for lease in (first, take(SOUND)):
        finish(lease)
    assert waiting() == [("sound_block", 3)]
    finish(take(SOUND))
    assert waiting() == [("gather", None)]


def test_the_death_of_a_worker_costs_its_block_alone(whole):
    for queue in (GRADING, SOUND, SOUND):
        finish(take(queue))
    take(GRADING)

    leases.take_over_from("one")
    leases.free_expired()

    assert waiting() == [("picture_block", 2)]
    assert Job.objects.get(pk=whole.pk).state == "running"


def test_a_block_that_kills_each_worker_sets_the_analysis_aside_and_a_retry_keeps_the_rest(whole):
    finish(take(GRADING))
    finish(take(SOUND))
    beside = Lease.on_next(SOUND, "two")
    for _ in range(MAX_ATTEMPTS):
        take(GRADING)
        leases.take_over_from("one")

    whole.refresh_from_db()
    assert (whole.state, whole.set_aside, whole.error) == ("failed", True, leases.WORKER_DIED)
    assert whole.submission.state == "failed"
    with pytest.raises(LeaseLost):
        beside.renew(0.5)

    whole.submission.move_to("waiting")
    enqueue(whole.submission, Job.Kind.ANALYSE)
    attempt_next(GRADING, "one")
    assert waiting() == [("picture_block", 2), ("sound_block", 3)]


def test_blocks_heard_in_another_language_are_never_taken_over(whole):
    finish(take(GRADING))
    take(GRADING).set_aside("Overrun")

    enqueue(whole.submission, Job.Kind.ANALYSE)

    assert not parts.resume(
        take(GRADING), {"language": "de", "block_seconds": setting("BLOCK_SECONDS")}
    )


def test_a_block_that_is_refused_refuses_the_recording(whole):
    take(SOUND).refuse("The sound cannot be decoded.")

    submission = Submission.objects.get()
    assert (submission.state, submission.refusal) == ("refused", "The sound cannot be decoded.")
    assert waiting() == []


@pytest.mark.parametrize("harm", [os.unlink, lambda path: os.truncate(path, 20)])
def test_a_block_whose_result_is_gone_or_unreadable_is_done_again(whole, harm):
    for queue in (GRADING, GRADING, SOUND, SOUND):
        finish(take(queue))
    harm(Job.objects.get(block=1).result.path)

    attempt_next(GRADING, "one")

    assert waiting() == [("sound_block", 1)]
    finish(take(SOUND))
    assert waiting() == [("gather", None)]


def test_a_plan_that_the_engine_does_not_know_is_made_again(whole, tmp_path):
    finish(take(GRADING))

    attempt_next(GRADING, "one")

    assert waiting() == [("analyse", None)]
    assert (Submission.objects.get().state, kept_blocks(tmp_path)) == ("waiting", [])


@pytest.mark.parametrize("ending", ["deleted", "abandoned"])
def test_no_block_is_kept_for_ever(whole, tmp_path, ending):
    finish(take(GRADING))
    take(GRADING).set_aside("Overrun")
    parts.discard_abandoned()
    assert kept_blocks(tmp_path)

    if ending == "deleted":
        whole.submission.delete()
    else:
        Job.objects.update(finished_at=timezone.now() - parts.KEPT_FOR - timedelta(minutes=1))
        parts.discard_abandoned()

    assert not kept_blocks(tmp_path)


def test_what_a_killed_attempt_stored_is_discarded_and_nothing_else(whole, tmp_path):
    finish(take(GRADING))
    names = {}
    for worker in ("killed", "living"):
        with stored(Lease.on_next(SOUND, worker), ContentFile(b"", name="block")) as name:
            names[worker] = name
    leases.take_over_from("killed")

    discard_strays(whole.submission)

    left = {str(path.relative_to(tmp_path / "private")) for path in kept_blocks(tmp_path)}
    assert left == {names["living"], Job.objects.get(block=0).result.name}
    assert whole.submission.original.storage.exists(whole.submission.original.name)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.lists(st.tuples(st.sampled_from("ppssfffdb"), st.integers(0, 3)), min_size=12))
def test_in_any_order_of_events_blocks_are_gathered_once_and_only_when_all_are_done(whole, events):
    holders = []
    with transaction.atomic():
        for event, age in events:
            try:
                if event in "ps" and ("gather", None) not in waiting():
                    holders += filter(None, [take(GRADING if event == "p" else SOUND)])
                elif event == "d":
                    leases.take_over_from("one")
                elif event == "f" and age < len(holders):
                    parts.finish_block(holders[-1 - age], "")
                elif event == "b" and age < len(holders):
                    holders[-1 - age].hand_back()
            except LeaseLost:
                pass
            done = parts.blocks_of(whole).filter(state="done").count()
            assert Job.objects.filter(kind="gather").count() == (done == 4)
            assert 0 <= Job.objects.get(pk=whole.pk).progress <= 1
        transaction.set_rollback(True)

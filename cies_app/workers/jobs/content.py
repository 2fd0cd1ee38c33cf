"""The text models' share of the workers' jobs, and learning from ticks."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from typing import Any

import grading
from cies_app.models import Assignment, Job, PointFinding, Submission, Tick
from cies_app.services import jobs, scoring
from cies_app.services.points.findings import Found
from cies_app.services.shared.language_model import configured_server, names_to_withhold
from cies_app.services.ticking.relearning import relearn
from cies_app.workers.jobs import stored_features
from cies_app.workers.runtime.engine import engine_for
from cies_app.workers.runtime.leases import Lease
from grading.content.llm.judge import LanguageModelJudge
from grading.criteria import Criteria
from grading.findings import JUDGE_VERSION
from grading.judging.content import needs_topic
from grading.runtime.serialization import to_plain

PATIENCE_SECONDS = 10 * 60


def _call(job: Job, function: str, *arguments: Any, **options: Any) -> Any:
    return engine_for(job).call(function, *arguments, patience_seconds=PATIENCE_SECONDS, **options)


def _judge_for(submission: Submission) -> LanguageModelJudge:
    return LanguageModelJudge(configured_server(), names_to_withhold(submission.student))


def _text_of(features: "grading.Features") -> "grading.Features":
    """Without what is large and no text model reads, since it goes through a pipe."""
    return replace(features, embeddings={})


def find_points(
    job: Job, submission: Submission, features: "grading.Features", criteria: Criteria
) -> Found:
    """Only those are judged that are new, or reworded, or whose transcript or judge is."""
    if not (texts := [point.text for point in criteria.statements]):
        return Found()
    heard = JUDGE_VERSION, features.words, features.slides, features.lost_in("sound").tolist()
    judge = _judge_for(submission)
    model = judge.server.model if judge.server else ""
    source = sha256(f"{heard!r}{model}".encode()).hexdigest()
    rows = PointFinding.objects.filter(submission=submission, source=source)
    found = {finding.point: finding for finding in (row.finding for row in rows)}
    if new := [text for text in texts if text not in found]:
        function = "grading.content.points:find_points"
        judged = _call(job, function, _text_of(features), new, judge=judge)
        found |= dict(zip(new, judged, strict=True))
    return Found([found[text] for text in texts], source)


def is_off_topic(
    job: Job, submission: Submission, features: "grading.Features", criteria: Criteria
) -> bool | None:
    if not (needs_topic(criteria) and features.words):
        return None
    # Read afresh, since the title may have been put right while the recording was analysed.
    assignment = Assignment.objects.get(pk=submission.assignment_id)
    on_topic = replace(criteria, topic=f"{assignment.title}\n{assignment.instructions}")
    return _call(job, "grading.pipeline.content:is_off_topic", _text_of(features), on_topic)


def compare_topic(lease: Lease, on_progress: Callable[[float], None]) -> None:
    """A new score makes a marker's open page stale, so it is asked for only if the flag moves."""
    submission, moves = lease.submission, False
    if submission.assessment and (features := stored_features.read(str(submission.features))):
        criteria = scoring.standard_for(submission).criteria
        is_off = is_off_topic(lease.job, submission, features, criteria)
        moves = bool(is_off) != bool(submission.assessment.findings.off_topic)
    with lease.finishing():
        if moves:
            scoring.rescore_unreleased(Submission.objects.filter(pk=submission.pk))


def learn(lease: Lease, on_progress: Callable[[float], None]) -> None:
    """It runs no model, and so need not wait behind an analysis."""
    for _ in relearn(lease.job.course, lease.job.point):
        on_progress(0)
    with lease.finishing():
        return


def read_ticks(lease: Lease, on_progress: Callable[[float], None]) -> None:
    """A passage that a teacher picked, or whose point was reworded, teaches more once read."""
    submission = lease.submission
    criteria = submission.assignment.current_criteria().criteria
    wordings = {point.key: point.text for point in criteria.statements}
    function, judge = "grading.content.points:judge_passage", _judge_for(submission)
    read = {
        tick: _call(lease.job, function, text, tick.passage, judge=judge)
        for tick in Tick.objects.filter(submission=submission, key__in=wordings)
        if (text := wordings[tick.key]) != tick.read_against and tick.passage.quote
    }
    with lease.finishing():
        for tick, passage in read.items():
            changes = {"stored_passage": to_plain(passage), "read_against": wordings[tick.key]}
            Tick.objects.filter(pk=tick.pk).update(**changes)
            jobs.enqueue_for_point(lease.job.course, tick.key)

from dataclasses import replace

from django.core.files import File
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cies_app.models import Accommodation, Job, Submission
from cies_app.scheme import Scale
from cies_app.services import scoring
from cies_app.services.course_model import trained_models
from cies_app.workers.jobs import judging
from grading import fit
from tests import synthetic_features
from tests.cies_app.classroom import assess
from tests.cies_app.services.course_model.term import analysed, assignment_in


def test_the_queue_can_order_by_what_the_assessment_found(assignment):
    submission = assess(analysed(assignment), doubt=0.8, look_closely=("doubtful",))
    assert (submission.doubt, submission.look_closely, submission.has_problems) == (0.8, True, True)
    assess(submission, problems=())
    assert (submission.doubt, submission.look_closely, submission.has_problems) == (0, False, False)


def test_the_first_five_practice_runs_and_unassessable_work_are_never_blind(teacher, course):
    assignment = assignment_in(teacher, course, blind_share=1)
    assess(analysed(assignment, practice=True))
    drawn = [assess(analysed(assignment)).blind for _ in range(6)]
    assert drawn == [False] * 5 + [True]
    assert not assess(analysed(assignment, practice=True)).blind
    unassessable = assess(analysed(assignment), verdict="cannot_assess")
    assert not assess(unassessable, verdict="qualified").blind


def test_about_the_share_is_drawn_and_no_lot_is_drawn_again(teacher, course, student):
    assignment = assignment_in(teacher, course, blind_share=0.3)
    handed_in = [assess(analysed(assignment, None, student, sha256=str(n))) for n in range(45)]
    drawn = [each.blind for each in handed_in]
    assert 6 <= sum(drawn) <= 18
    for share, submission in (
        (0, handed_in[drawn.index(True)]),
        (1, handed_in[drawn.index(False, 5)]),
    ):
        assignment.blind_share = share
        assignment.save()
        assert assess(submission).blind == (share == 0)


def test_an_accommodation_outdates_a_verdict_and_lifts_its_criterion(course, assignment, student):
    slow = synthetic_features.features(words_per_minute=50)
    submission, classmates = (analysed(assignment, slow, who) for who in (student, None))

    def judge(each):
        job = Job.objects.create(submission=each, kind=Job.Kind.RESCORE, state=Job.State.DONE)
        scoring.record_assessment(job, *judging.judge(each, slow))
        each.refresh_from_db()
        return each.verdict

    assert [judge(submission), judge(classmates)] == ["unqualified"] * 2
    Accommodation.objects.create(course=course, student=student, waived=["words_per_minute"])
    assert [scoring.is_outdated(each) for each in (submission, classmates)] == [True, False]
    assert scoring.rescore_student(course, student) == 1
    assert [judge(submission), judge(classmates)] == ["qualified", "unqualified"]
    assert not scoring.is_outdated(submission)


def test_scoring_thousands_again_takes_no_query_each(assignment, student):
    Submission.objects.bulk_create(
        Submission(
            assignment=assignment,
            student=student,
            attempt=attempt,
            size=1,
            state="assessed",
            verdict="qualified",
        )
        for attempt in range(2000)
    )
    with CaptureQueriesContext(connection) as queries:
        assert scoring.rescore_unreleased(Submission.objects.all()) == 2000
    assert Job.objects.filter(kind=Job.Kind.RESCORE).count() == 2000
    assert len(queries) < 60


def test_a_model_from_the_terminal_proposes_on_the_scale_with_its_wording(
    teacher, course, tmp_path
):
    scale = Scale(("E", "D", "C", "B", "A"), pass_from=2)
    *examples, best = [
        replace(each, levels={"grade": each.levels["scale"]})
        for each in synthetic_features.class_on_a_scale(36, seed=0)
    ]
    model = fit(examples, pass_from={"grade": 2})
    named = {"grade": replace(model.card.scales["grade"], names=scale.levels)}
    with replace(model, card=replace(model.card, scales=named)).save(tmp_path).open("rb") as file:
        trained_models.give_model(teacher, course, File(file))
    result, *_ = judging.judge(analysed(assignment_in(teacher, course)), best.features)
    assert {key: each.name for key, each in result.levels.items()} == {scale.key: "A"}

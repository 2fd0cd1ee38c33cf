from itertools import product

import pytest
from django.core.management import call_command
from django.db import IntegrityError, transaction

from cies_app.models import Assessment, ForbiddenChange, Submission
from cies_app.services.scoring import record_assessment, standard_for
from tests.cies_app.classroom import RESULT, decide


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "cies_app", "--check", "--dry-run")


def test_a_state_changes_only_as_the_table_allows(assessed):
    row = Submission.objects.filter(pk=assessed.pk)
    for start, end in product(Submission.State, repeat=2):
        row.update(state=start)
        if start == end or end in Submission.CHANGES[start]:
            assessed.move_to(end)
            assert row.get().state == end
        else:
            with pytest.raises(ForbiddenChange):
                assessed.move_to(end)
            assert row.get().state == start


def test_criteria_assessments_and_decisions_cannot_be_rewritten(teacher, assessed):
    for row in (assessed.assessment, assessed.assessment.criteria, decide(teacher, assessed)):
        with pytest.raises(IntegrityError), transaction.atomic():
            row.save()
        with pytest.raises(TypeError):
            type(row).objects.update(created_at=row.created_at)


def test_a_job_cannot_yield_two_assessments(assessed):
    with pytest.raises(IntegrityError):
        record_assessment(assessed.assessment.job, RESULT, *standard_for(assessed))
    assert Assessment.objects.count() == 1


def test_files_are_kept_by_unit_and_have_no_url(assessed):
    assert assessed.original.name == f"school/submissions/{assessed.pk}/original"
    with pytest.raises(ValueError, match="no URL"):
        assessed.playback.url  # noqa: B018


def test_deleting_a_student_deletes_their_files(
    teacher, student, assessed, tmp_path, django_capture_on_commit_callbacks
):
    decide(teacher, assessed, and_release=True)
    with django_capture_on_commit_callbacks(execute=True):
        student.delete()
    assert not [path for path in (tmp_path / "private").rglob("*") if path.is_file()]


def test_a_grade_names_its_teacher_after_their_account_is_gone(teacher, assessed):
    decision = decide(teacher, assessed, and_release=True)
    teacher.delete()
    decision.refresh_from_db()
    assert (decision.teacher, decision.teacher_name) == (None, "Ngozi Okafor")

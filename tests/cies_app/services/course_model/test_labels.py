import pytest
from django.core.exceptions import ValidationError
from django.http import Http404

from cies_app.adapter import Role
from cies_app.models import Accommodation, CourseModel, Job, TeachingUnit, UnitMember
from cies_app.services.assignments.assignments import change_assignment
from cies_app.services.course_model import pairs, sharing, trained_models
from cies_app.services.course_model.label_counts import supply_of
from cies_app.services.course_model.labels import (
    confirmations_of,
    labels_of,
    pass_marks,
    ready_for_training,
)
from cies_app.services.enrolment.courses import create_course, roster
from grading import Criteria
from grading.assessment import Check
from tests.cies_app.classroom import assess, person, signed_in, url
from tests.cies_app.services.course_model.term import (
    SCALE,
    SCHEME,
    VOICE,
    analysed,
    assignment_in,
    graded,
    past_video,
    release,
    run_the_worker,
)
from tests.synthetic_features import features


def labelled(course):
    return {label.submission: label.qualified for label in labels_of(course)}


@pytest.fixture
def chemistry(teacher, unit):
    return create_course(teacher, unit, "Chemistry")


def test_only_considered_released_grades_on_assessed_presentations_are_labels(
    teacher, course, assignment, chemistry
):
    confirmed, overridden = (graded(teacher, assignment, grade) for grade in (True, False))
    graded(teacher, assignment, True, how="bulk")
    graded(teacher, assignment, True, and_release=False)
    assess(analysed(assignment, practice=True))
    release(teacher, assess(analysed(assignment), verdict="cannot_assess"), True)
    graded(teacher, assignment_in(teacher, course, criteria=Criteria(oral=True)), True)
    graded(teacher, assignment_in(teacher, chemistry), True)
    graded(teacher, assignment, True).student.delete()
    graded(teacher, assignment, True).delete()
    assert labelled(course) == {confirmed.pk: True, overridden.pk: False}


def test_a_correction_replaces_the_label_and_one_file_gives_one(teacher, course, assignment):
    first = release(teacher, graded(teacher, assignment, True), False)
    assert labelled(course) == {first.pk: False}
    copy = release(teacher, assess(analysed(assignment, sha256=first.sha256)), True)
    assert labelled(course) == {copy.pk: True}


def test_levels_go_by_their_keys(teacher, course):
    graded(teacher, assignment_in(teacher, course, SCHEME), True, level=2, rubric={VOICE.key: 0})
    assert [label.levels for label in labels_of(course)] == [{SCALE.key: (2, 3), VOICE.key: (0, 2)}]
    assert pass_marks(course) == {SCALE.key: 1}


def test_training_heeds_an_accommodation_past_or_present(teacher, course, assignment, student):
    granted = Accommodation.objects.create(course=course, student=student, waived=["picture"])
    graded(teacher, assignment, True, student=student)
    graded(teacher, assignment, True)
    granted.waived = ["fluency"]
    granted.save()
    ready = ready_for_training(course, labels_of(course))
    assert [label.criteria.waived for label in ready] == [("fluency", "picture"), ()]


def test_what_is_needed_counts_students_and_not_videos(teacher, course, assignment, student):
    for _ in range(3):
        graded(teacher, assignment, False, student=student)
    supply = supply_of(course, labels_of(course))
    assert (supply.unqualified, supply.more_unqualified, supply.more_qualified) == (3, 7, 8)


def test_sharing_pools_the_labels_and_the_model_until_it_stops(
    teacher, course, assignment, chemistry
):
    model = CourseModel.objects.create(unit=course.unit, home=course, version="a1")
    trained_models.use_version(teacher, course, model.pk)
    ours = graded(teacher, assignment, True)
    its_assignment = assignment_in(teacher, chemistry)
    theirs, unreleased = graded(teacher, its_assignment, False), assess(analysed(its_assignment))

    assert sharing.share(teacher, chemistry, course.pk) == 1
    chemistry.refresh_from_db()
    assert labelled(course) == labelled(chemistry) == {ours.pk: True, theirs.pk: False}
    assert chemistry.model == model
    assert [job.submission for job in Job.objects.filter(kind="rescore")] == [unreleased]
    with pytest.raises(ValidationError, match="Change it there"):
        trained_models.take_model_away(teacher, chemistry)

    sharing.stop_sharing(teacher, course)
    chemistry.refresh_from_db()
    assert (course.model, chemistry.model) == (model, None)
    assert (labelled(course), labelled(chemistry)) == ({ours.pk: True}, {theirs.pk: False})


def test_sharing_takes_the_word_of_one_who_teaches_each_course_or_runs_the_unit(
    teacher, head, unit, course, chemistry
):
    UnitMember.objects.create(unit=unit, user=(colleague := person("colleague")))
    biology = create_course(colleague, unit, "Biology")
    with pytest.raises(ValidationError, match="teaches each"):
        sharing.share(colleague, biology, course.pk)
    with pytest.raises(Http404):
        sharing.share(colleague, course, biology.pk)
    sharing.share(head, biology, course.pk)
    # Biology's grades would now train Chemistry's model too.
    with pytest.raises(ValidationError, match="teaches each"):
        sharing.share(teacher, chemistry, course.pk)
    with pytest.raises(ValidationError, match="already"):
        sharing.share(head, course, chemistry.pk)
    roster().enrol(biology, teacher, Role.TEACHER)
    sharing.share(teacher, chemistry, course.pk)
    assert course.pool().count() == 3


def test_nothing_is_shared_across_a_units_border(teacher, course):
    other = TeachingUnit.with_slug("music")
    UnitMember.objects.create(unit=other, user=teacher, role=UnitMember.UnitRole.ADMINISTRATOR)
    singing = create_course(teacher, other, "Singing")
    with pytest.raises(ValidationError, match="one unit"):
        sharing.share(teacher, singing, course.pk)
    foreign = CourseModel.objects.create(unit=other, home=singing, version="b2")
    with pytest.raises(Http404):
        trained_models.use_version(teacher, course, foreign.pk)


def test_a_bulk_confirmation_becomes_a_label_only_by_being_changed_or_watched(teacher, course):
    assignment = assignment_in(teacher, course, SCHEME)
    saved, failed, raised, watched = (
        graded(teacher, assignment, True, level=1, how="bulk") for _ in range(4)
    )
    release(teacher, saved, True, level=1, comment="Well done.")
    release(teacher, failed, False, level=0)
    release(teacher, raised, True, level=2)
    release(teacher, watched, True, level=1, how="watched")
    release(teacher, watched, True, level=1, comment="Well done.")
    assert labelled(course) == {failed.pk: False, raised.pk: True, watched.pk: True}
    assert [each.submission for each in confirmations_of(course)] == [saved.pk]
    assert len(pairs.with_verdicts(course, {})[1]) == 3


@pytest.mark.parametrize("called", ["anna.berg", "ab@school.example", "berg, anna"])
@pytest.mark.parametrize("enrolled", [True, False])
def test_a_student_in_last_terms_sheet_and_this_terms_class_is_one_student(
    teacher, course, assignment, called, enrolled
):
    anna = person("anna.berg", "Anna Berg", email="ab@school.example")
    if enrolled:
        roster().enrol(course, anna, Role.STUDENT)
    graded(teacher, assignment, True, student=anna)
    assess(past_video(assignment, called, qualified=False))
    ready = ready_for_training(course, labels_of(course))
    assert [label.student for label in ready] == [str(anna.pk)] * 2


@pytest.mark.parametrize(
    ("measure", "met", "teaches"),
    [
        *((measure, False, False) for measure in ("seconds", "key_term", "text_read")),
        ("key_term", None, True),
        ("words_per_minute", False, True),
    ],
)
def test_a_fail_teaches_nothing_where_the_task_was_missed(
    teacher, course, assignment, measure, met, teaches
):
    checks = (Check(measure, 0, 1, None, met, "So it is."),)
    passed, failed = (
        [
            release(teacher, assess(analysed(assignment), checks=checks), grade).pk,
            assess(past_video(assignment, qualified=grade), checks=checks).pk,
        ]
        for grade in (True, False)
    )
    expected = dict.fromkeys(passed, True) | dict.fromkeys(failed if teaches else (), False)
    assert labelled(course) == expected


def test_a_past_fail_is_a_label_or_not_by_the_criteria_now_in_force(teacher, course, assignment):
    assess(past_video(assignment, qualified=False, features=features(20).to_bytes()))
    for terms, labels in ((("pendulum",), 0), (("word",), 1)):
        assert change_assignment(teacher, assignment, "Talks", "", Criteria(key_terms=terms)) == 0
        run_the_worker()
        assert len(labels_of(course)) == labels
        shown = signed_in(teacher).get(url("past_videos", assignment)).text
        assert ("Ready to learn from" in shown) == bool(labels)

import grading
from tests.journeys.school import key_of


def stored_features(school, receipt):
    sql = "SELECT features FROM cies_app_submission WHERE id = ?"
    [(name,)] = school.site.query(sql, key_of(receipt))
    return grading.Features.from_bytes((school.site.data / "media" / name).read_bytes())


def test_a_courses_model_gives_the_verdicts_of_old_and_new_hand_ins(
    school, physics, talk, halting_talk, tmp_path
):
    receipts = [
        physics.new_student().hand_in(physics.assignment, path).url for path in (talk, halting_talk)
    ]
    school.wait_until_idle()
    # The opposite of what criteria say, so that a verdict shows where it came from.
    examples = [
        grading.Example(stored_features(school, receipt), f"{receipt}{copy}", qualified)
        for receipt, qualified in zip(receipts, (False, True), strict=True)
        for copy in range(4)
    ]
    model = grading.fit(examples)

    school.teacher.open(physics.url)
    school.teacher.follow("Model")
    with model.save(tmp_path / "model").open("rb") as file:
        school.teacher.press("Use this model", file=file)
    later = physics.new_student().hand_in(physics.assignment, talk).url
    school.wait_until_idle()

    version = model.card.version
    assert school.assessments(receipts[0]) == [("qualified", ""), ("unqualified", version)]
    assert school.assessments(receipts[1]) == [("unqualified", ""), ("qualified", version)]
    assert school.assessments(later) == [("unqualified", version)]
    assert f"Model {version} gives" in school.teacher.open(later).text
    assert not school.site.has_torch_loaded()

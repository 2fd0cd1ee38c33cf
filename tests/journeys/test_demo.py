from cies_app.standalone.demo.manifest import read_samples
from tests.journeys.school import key_of
from tests.processes import CIES, Site, run
from tests.visitor import Visitor

UNFINISHED = "SELECT 1 FROM cies_app_job WHERE state != 'done'"
SAMPLES = "SELECT 1 FROM cies_app_submission WHERE synthetic"
SEASONS = "SELECT file_name, verdict FROM cies_app_submission WHERE synthetic"
STANDING = """
    SELECT DISTINCT course.key, assessment.model_version != '', assessment.verdict
    FROM cies_app_submission AS submission
    JOIN cies_app_assessment AS assessment ON assessment.id = submission.assessment_id
    JOIN cies_app_assignment AS assignment ON assignment.id = submission.assignment_id
    JOIN cies_app_course AS course ON course.id = assignment.course_id
    WHERE submission.synthetic AND submission.state = 'assessed'
"""


def test_the_demo_assesses_a_visitors_video_and_both_its_courses(tmp_path, talk):
    with Site(tmp_path / "demo", command="demo") as demo:
        password = demo.printed(r"\n  student +(\S+)")
        visitor = Visitor().sign_in(demo.url, "student", password)
        visitor.follow("Sample course on criteria")
        receipt = visitor.hand_in(visitor.follow("Explain an everyday thing").url, talk).url

        demo.wait_for(lambda: demo.query("SELECT 1 FROM cies_app_coursemodel"))
        demo.wait_for(lambda: not demo.query(UNFINISHED))

        verdict = "SELECT verdict FROM cies_app_submission WHERE id = ?"
        assert demo.query(verdict, key_of(receipt)) == [("qualified",)]
        assert len(demo.query(SAMPLES)) == len(read_samples())
        standing = set(demo.query(STANDING))
        assert standing >= {
            (f"sample-{basis}", basis == "model", verdict)
            for basis in ("criteria", "model")
            for verdict in ("qualified", "unqualified")
        }
        teacher = Visitor()
        assert password in teacher.open(demo.url).text
        opening = teacher.press("Enter as teacher")
        assert "Why do the seasons change?" in opening.text
        seasons = dict(demo.query(SEASONS))
        assert seasons["why-the-seasons-change.mp4"] == "qualified"
        assert seasons["why-summer-is-warm.mp4"] == "unqualified"
        teacher.open(demo.url)
        assert "from a trained model" in teacher.follow("Sample course with a trained model").text
        assert not demo.has_torch_loaded()

    refused = run(*CIES, "serve", "--data", demo.data)
    assert (refused.returncode, "holds a demo" in refused.stderr) == (2, True)

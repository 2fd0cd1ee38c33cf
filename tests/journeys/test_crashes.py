import os
import signal

from tests.journeys.school import key_of
from tests.processes import is_alive, wait_for


def in_mid_analysis(school, physics, talk):
    receipt = physics.new_student().hand_in(physics.assignment, talk).url
    school.site.wait_for(lambda: school.job(receipt)["state"] != "waiting")
    return receipt


def test_a_worker_killed_in_mid_analysis_is_replaced_and_assesses_once(school, physics, talk):
    worker = school.site.worker("grading")
    receipt = in_mid_analysis(school, physics, talk)
    os.kill(worker, signal.SIGKILL)

    school.wait_until_idle()

    assert school.assessments(receipt) == [("qualified", "")]
    assert school.job(receipt)["attempts"] == 2, school.site.output


def test_a_site_killed_after_the_receipt_assesses_each_submission_once(school, physics, talk):
    late_student = physics.new_student()
    running = in_mid_analysis(school, physics, talk)
    just_in = late_student.hand_in(physics.assignment, talk).url
    for pid in [school.site.process.pid, *school.site.workers()]:
        os.kill(pid, signal.SIGKILL)
    school.site.process.wait()
    assert school.assessments(just_in) == []

    school.start_again()
    school.wait_until_idle()

    for receipt in (running, just_in):
        assert school.assessments(receipt) == [("qualified", "")]
        assert school.teacher.open(f"{receipt}video/").headers["Content-Type"] == "video/mp4"


def test_workers_end_with_a_killed_web_process_and_hand_their_job_back(school, physics, talk):
    workers = school.site.workers()
    receipt = in_mid_analysis(school, physics, talk)

    school.site.stop(signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, workers)))

    left = school.job(receipt)
    school.start_again()
    assert (left["state"], left["attempts"]) == ("waiting", 0)
    school.wait_until_idle()
    sql = "SELECT state FROM cies_app_submission WHERE id = ?"
    assert school.site.query(sql, key_of(receipt)) == [("assessed",)]

from cies_app.models import Job
from tests.cies_app.classroom import signed_in, url, waiting


def test_a_receipt_asks_less_often_the_further_back_it_is(student, assignment):
    # Of one student's attempts, the latest goes first.
    client, line = signed_in(student), [waiting(assignment, student) for _ in range(50)][::-1]
    jobs = [Job.objects.create(submission=each, kind="analyse") for each in line]

    def wait_of(place):
        return client.get(url("status", line[place])).json()["ask_again_seconds"]

    assert [wait_of(0), wait_of(3), wait_of(49)] == [1.5, 6, 60]
    Job.objects.filter(pk=jobs[49].pk).update(state="running")
    assert wait_of(49) == 1.5
    Job.objects.create(submission=line[3], kind="preview")
    assert wait_of(3) == 0.5

import os
import sys

from cies_app.models import Job
from cies_app.services.jobs import enqueue
from tests.processes import Program

SETTINGS = """
from cies_app.standalone.settings import *
DATABASES["default"]["NAME"] = {database!r}
CIES = {{"PRIVATE_ROOT": {private!r}, "MAX_JOB_SECONDS": 1}}
"""


def test_a_job_that_hangs_outside_python_ends_its_worker_and_is_tried_again(
    new_submission, settings, tmp_path
):
    submission = new_submission()
    # Opening a pipe that nobody writes to never returns.
    submission.original.storage.delete(submission.original.name)
    os.mkfifo(submission.original.path)
    enqueue(submission, Job.Kind.PLAYBACK)
    database, private = settings.DATABASES["default"]["NAME"], settings.CIES["PRIVATE_ROOT"]
    (tmp_path / "impatient.py").write_text(SETTINGS.format(database=database, private=str(private)))

    with Program(
        tmp_path / "worker.log",
        *(sys.executable, "manage.py", "cies_worker", "--settings", "impatient"),
        PYTHONPATH=tmp_path,
        CIES_DATA=tmp_path / "data",
        CIES_MODELS=f"{os.devnull}/models",
    ) as worker:
        worker.wait_for(lambda: Job.objects.get().attempts >= 2)

    assert "The cies_playback worker ended with status 1" in worker.output
    assert Job.objects.get().error == "The worker stopped without a word."

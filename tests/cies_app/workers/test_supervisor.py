import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from cies_app.models import Job
from cies_app.services.jobs import enqueue
from cies_app.workers import supervisor
from grading.network.embedding.backbone import load_backbone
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


def test_several_analysing_workers_share_one_backbone_that_outlasts_a_restart(monkeypatch):
    crop = np.random.default_rng(0).random((1, 3, 96, 96), np.float32)
    alone = load_backbone(int8=True)(crop)
    monkeypatch.setenv("CIES_ANALYSES_AT_ONCE", "2")
    with ExitStack() as stack:
        queues = [Job.Queue.PREVIEW, Job.Queue.SOUND]
        backbone, *workers = supervisor._workers("one", queues, stack)
        backbone.start()
        backbone.process.kill()
        backbone.stop()
        backbone.start()
        stack.callback(backbone.stop)
        [(setting, address)] = workers[-1].variables.items()
        monkeypatch.setenv(setting, address)

        np.testing.assert_allclose(load_backbone(int8=True)(crop), alone, atol=1e-4)
        assert Path(address).parent.stat().st_mode & 0o077 == 0

    assert [worker.module_and_arguments[1:] for worker in workers] == [
        ["one", "cies_preview"],
        ["one", "cies_sound"],
        ["one (2)", "cies_sound"],
    ]
    assert (backbone.process.returncode, Path(address).parent.exists()) == (0, False)


def test_without_a_gpu_each_queue_has_one_worker_and_nothing_is_shared(monkeypatch):
    monkeypatch.setenv("CIES_DEVICE", "cpu")
    workers = supervisor._workers("one", Job.Queue.values, ExitStack())

    assert [(each.title, each.variables) for each in workers] == [
        (queue, {}) for queue in Job.Queue.values
    ]


def test_a_wrong_number_of_analyses_is_named_in_one_line(db, monkeypatch, request):
    handler = signal.getsignal(signal.SIGTERM)
    request.addfinalizer(lambda: signal.signal(signal.SIGTERM, handler))
    monkeypatch.setenv("CIES_ANALYSES_AT_ONCE", "many")
    with pytest.raises(CommandError, match="must be 1 or more"):
        call_command("cies_worker")

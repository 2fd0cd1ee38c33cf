"""One installation on PostgreSQL, Redis and S3, and what goes wrong in it.

A lock on the assessments holds workers in mid-job, so that no fault depends on timing.
"""

import signal
from contextlib import contextmanager

import psycopg
import pytest
from dramatiq import Message
from dramatiq.brokers.redis import RedisBroker

from cies_app.models import Job
from tests.cluster.installation import Installation
from tests.processes import wait_for
from tests.visitor import Visitor

pytestmark = pytest.mark.cluster

HELD_AT_THE_END = """
SELECT count(*) = %s FROM pg_locks
WHERE NOT granted AND relation = 'cies_app_assessment'::regclass
"""
ASSESSED = "SELECT count(*) >= %s FROM cies_app_assessment"
NAMED_FILES = """
SELECT unnest(ARRAY[original, playback, poster, slide_pictures, features]) FROM cies_app_submission
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres, store, redis):
    folder = tmp_path_factory.mktemp("cluster")
    with Installation(folder, postgres, store, redis, CIES_BLOCK_SECONDS=8) as running:
        running.first = running.add_worker("first")
        yield running


@contextmanager
def assessments_held_back(cluster):
    connection = psycopg.connect(cluster.variables["CIES_DATABASE_URL"])
    try:
        connection.execute("LOCK TABLE cies_app_assessment IN SHARE MODE")
        yield
    finally:
        connection.close()


def send_each_wake_up_twice(redis):
    broker = RedisBroker(client=redis.client(), middleware=[])
    for queue in Job.Queue.values * 10:
        message = Message(queue, queue, args=(), kwargs={}, options={})
        broker.enqueue(message)
        broker.enqueue(message)


def files_named(cluster):
    return {name for (name,) in cluster.query(NAMED_FILES) if name}


def test_of_100_hand_ins_amid_faults_none_is_lost_and_none_assessed_twice(cluster, blink):
    receipts, redis, students = [], cluster.broker, cluster.classmates()

    def hand_in(count):
        receipts.extend(cluster.hand_in(blink, next(students)) for _ in range(count))

    second = cluster.add_worker("second", "grading")
    with assessments_held_back(cluster):
        hand_in(20)
        cluster.wait_for(HELD_AT_THE_END, 2)
        second.lose_power()
        cluster.first.worker("grading").kill()
    cluster.wait_for(ASSESSED, 10)

    redis.stop()
    hand_in(20)
    cluster.wait_for(ASSESSED, 25)
    redis.start()

    with assessments_held_back(cluster):
        hand_in(20)
        cluster.wait_for(HELD_AT_THE_END, 1)
        redis.client().flushall()
    send_each_wake_up_twice(redis)

    with assessments_held_back(cluster):
        hand_in(20)
        cluster.wait_for(HELD_AT_THE_END, 1)
        cluster.postgres.stop()
    assert Visitor().open(f"{cluster.site.url}readyz").body == b"no answer from: database\n"
    assert Visitor().open(f"{cluster.site.url}healthz").status == 200
    assert cluster.student.open(cluster.assignment).status == 500
    cluster.postgres.start()
    assert Visitor().open(f"{cluster.site.url}readyz").status == 200

    hand_in(20)
    send_each_wake_up_twice(redis)
    cluster.wait_until_idle()

    outcomes = cluster.query(
        "SELECT s.id::text, s.state, count(a.id), s.playback <> '' FROM cies_app_submission s "
        "LEFT JOIN cies_app_assessment a ON a.submission_id = s.id GROUP BY s.id"
    )
    assert len(set(receipts)) == 100
    assert set(outcomes) >= {(receipt, "assessed", 1, True) for receipt in receipts}
    [(redone,)] = cluster.query("SELECT sum(attempts - 1) FROM cies_app_job WHERE kind = 'analyse'")
    # The two kills. An outage is charged or not, by when the worker notices it.
    assert redone >= 2
    # The killed workers had stored their features already.
    wait_for(lambda: cluster.stored() == files_named(cluster), every_seconds=0.5)
    # The workers have found their way back to the broker.
    wait_for(lambda: not redis.client().llen("dramatiq:cies_grading"))
    for secret in ("Zhang", "zhang", "pendulums", cluster.store.SECRET):
        assert secret not in cluster.output


FIRST_SOUND_BLOCK_FAILS_ONCE = """
CREATE TABLE history (kind text, block int, attempts int, progress float);
CREATE SEQUENCE tries;
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF NEW.kind = 'sound_block' THEN
        IF nextval('tries') = 1 THEN RAISE 'about Wei Zhang'; END IF;
    END IF;
    INSERT INTO history SELECT NEW.kind, NEW.block, NEW.attempts, progress
        FROM cies_app_job WHERE id = NEW.parent_id;
    RETURN NEW;
END $$;
CREATE TRIGGER note AFTER UPDATE OF state ON cies_app_job FOR EACH ROW
    WHEN (NEW.state = 'done' AND NEW.parent_id IS NOT NULL) EXECUTE FUNCTION note();
"""


def test_a_long_recording_is_assessed_in_blocks_and_a_failed_one_alone_is_redone(cluster, talk):
    cluster.query(FIRST_SOUND_BLOCK_FAILS_ONCE)

    receipt = cluster.hand_in(talk)
    cluster.wait_until_idle()

    history = cluster.query("SELECT kind, attempts, progress FROM history ORDER BY progress")
    kinds = [kind for kind, _, _ in history]
    assert min(kinds.count("picture_block"), kinds.count("sound_block")) >= 2
    assert [row[:2] for row in history if row[1] > 1] == [("sound_block", 2)]
    assert any(0 < progress < 0.99 for _, _, progress in history)
    assert kinds.count("gather") == 1
    sql = "SELECT verdict FROM cies_app_assessment WHERE submission_id = %s"
    assert cluster.query(sql, receipt) == [("qualified",)]

    assert not cluster.query("SELECT 1 FROM cies_app_job WHERE parent_id IS NOT NULL OR plan <> ''")
    wait_for(lambda: cluster.stored() == files_named(cluster), every_seconds=0.5)
    wait_for(lambda: not list(cluster.first.data.rglob("original*")), every_seconds=0.5)
    assert "ProgrammingError: P0001" in cluster.output
    assert "Zhang" not in cluster.output

    video = f"{cluster.site.url}submissions/{receipt}/video/"
    whole, part = cluster.student.open(video), cluster.student.open(video, Range="bytes=1000-1999")
    assert (part.status, part.body) == (206, whole.body[1000:2000])
    page = cluster.visitor("okafor").open(f"{cluster.site.url}operations/")
    assert "first Running" in page.text
    assert "Nine in ten within" in page.text


def test_while_the_storage_is_down_a_hand_in_is_kept_and_no_attempt_is_used(cluster, blink):
    earlier = cluster.hand_in(blink)
    cluster.wait_until_idle()
    [(before,)] = cluster.query("SELECT count(*) FROM cies_app_assessment")
    job = "submission_id = %s AND kind = 'playback'"

    cluster.store.stop(signal.SIGKILL)
    cluster.query(f"UPDATE cies_app_job SET state = 'waiting', attempts = 0 WHERE {job}", earlier)
    assert cluster.student.hand_in(cluster.assignment, cluster.another_take(blink)).status >= 500
    cluster.first.printed("(The storage does not answer)")
    assert Visitor().open(f"{cluster.site.url}readyz").body == b"no answer from: storage\n"
    cluster.wait_for(
        f"SELECT state = 'waiting' AND attempts = 0 FROM cies_app_job WHERE {job}", earlier
    )
    cluster.store.start()

    cluster.wait_for(ASSESSED, before + 1)
    cluster.wait_for(f"SELECT state = 'done' FROM cies_app_job WHERE {job}", earlier)

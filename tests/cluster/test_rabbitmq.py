import pytest

from tests.cluster.installation import Installation
from tests.processes import wait_for
from tests.servers import RabbitMQ

pytestmark = pytest.mark.cluster

QUEUE = "cies_playback"
PLAYABLE = "SELECT playback <> '' FROM cies_app_submission WHERE id = %s"


def test_rabbitmq_wakes_a_worker_even_after_it_has_lost_its_queues(
    tmp_path, postgres, store, blink
):
    with RabbitMQ() as rabbit, Installation(tmp_path, postgres, store, rabbit) as cluster:

        def queue():
            with rabbit.connection() as connection:
                return connection.channel().queue_declare(QUEUE, passive=True).method

        early = cluster.hand_in(blink)
        wait_for(lambda: queue().message_count == 1)
        cluster.add_worker("one", "playback")
        cluster.wait_for(PLAYABLE, early)
        wait_for(lambda: queue().message_count == 0)

        with rabbit.connection() as connection:
            connection.channel().queue_delete(QUEUE)
        cluster.wait_for(PLAYABLE, cluster.hand_in(blink))

        assert queue().consumer_count == 1
        assert "without the broker" not in cluster.output

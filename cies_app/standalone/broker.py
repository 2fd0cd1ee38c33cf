"""The ready-made site's Dramatiq broker. It has no middleware: the job rows do that work."""

from functools import cache
from typing import Any

from django.conf import settings
from dramatiq import Broker

# For each try at a broker that does not answer, since a hand-in waits meanwhile.
PATIENCE_SECONDS = 3


@cache
def get_broker() -> Broker:
    url = settings.BROKER_URL
    return _rabbitmq(url) if url.startswith("amqp") else _redis(url)


def _redis(url: str) -> Broker:
    from dramatiq.brokers.redis import RedisBroker
    from redis import Redis

    client = Redis.from_url(
        url, socket_timeout=PATIENCE_SECONDS, socket_connect_timeout=PATIENCE_SECONDS
    )
    return RedisBroker(client=client, middleware=[])


def _rabbitmq(url: str) -> Broker:
    from dramatiq.brokers.rabbitmq import RabbitmqBroker

    class Redeclaring(RabbitmqBroker):
        """Dramatiq declares a queue once, and would wait for ever on a server that has lost it."""

        def consume(self, queue_name: str, *args: Any, **kwargs: Any) -> Any:
            self.queues_pending.update(self.queues)
            return super().consume(queue_name, *args, **kwargs)

    broker = Redeclaring(url=url, middleware=[])
    servers: Any = broker.parameters
    for server in servers if isinstance(servers, list) else [servers]:
        server.socket_timeout = server.blocked_connection_timeout = PATIENCE_SECONDS
    return broker

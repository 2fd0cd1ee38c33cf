"""Database connections that pass from request to request.

Opening one costs as much as a small page. `CONN_MAX_AGE` alone would keep one for each of the
server's threads, and psycopg's pool is slow to recover after its server restarts.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from queue import Empty, Full, LifoQueue
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

MOST_SPARE = 32
# Firewalls drop a connection that stays silent for long, and tell neither end.
LIFE_SECONDS = 240


@contextmanager
def sharing_connections(application: WSGIApplication) -> Iterator[WSGIApplication]:
    spare: LifoQueue[BaseDatabaseWrapper] = LifoQueue(MOST_SPARE)

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            lent = spare.get_nowait()
        except Empty:
            lent = _lasting_connection()
        # As the request starts, Django renews it if it is old or broken.
        connections[DEFAULT_DB_ALIAS] = lent
        try:
            return application(environ, start_response)
        finally:
            # Before the body is sent, so that a playing video holds none.
            del connections[DEFAULT_DB_ALIAS]
            lent.close_if_unusable_or_obsolete()
            try:
                spare.put_nowait(lent)
            except Full:
                lent.close()

    try:
        yield respond
    finally:
        while not spare.empty():
            spare.get().close()


def _lasting_connection() -> BaseDatabaseWrapper:
    made = connections.create_connection(DEFAULT_DB_ALIAS)
    lasting = {"CONN_MAX_AGE": LIFE_SECONDS, "CONN_HEALTH_CHECKS": True}
    made.settings_dict = made.settings_dict | lasting
    made.inc_thread_sharing()
    return made

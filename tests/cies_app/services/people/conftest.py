import pytest

from cies_app.services.mail import outbox
from tests.cies_app.services.people.links import SITE
from tests.cies_app.services.students.mail_server import MailServer


@pytest.fixture(autouse=True)
def server(settings, unit):
    with MailServer() as server:
        server.take_mail_of(settings, SITE)
        yield server


@pytest.fixture
def sent(server):
    """What one round of the outbox sends."""
    return lambda: server.sent_by(outbox.send_due)

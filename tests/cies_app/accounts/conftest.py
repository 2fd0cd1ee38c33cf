import pytest

from cies_app.services.mail import outbox
from tests.cies_app.accounts.links import SITE
from tests.cies_app.students.mail_server import MailServer


@pytest.fixture(autouse=True)
def server(settings, unit):
    with MailServer() as server:
        settings.CIES = {**settings.CIES, "SITE_URL": SITE}
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        yield server


@pytest.fixture
def sent(server):
    def sent():
        """What one round of the outbox sends."""
        before = len(server.letters)
        outbox.send_due()
        return server.letters[before:]

    return sent

"""Mail through aiosmtpd, which takes a letter only over TLS and after a password."""

import ssl
from contextlib import ExitStack
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from cies_app.models import Notice
from cies_app.services.mail import notices, outbox
from cies_app.standalone.settings import variables
from tests.cies_app.classroom import person, signed_in, url, waiting
from tests.servers import LOOPBACK, certificate, lasting_port

USER, PASSWORD = "cies@school.test", "p@ss:w/o?r#d %41+[&]\\'\"$"
STARTTLS, IMPLICIT_TLS = "smtp+tls", "smtp+ssl"

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")


class Mailbox:
    def __init__(self):
        self.logins, self.recipients = [], []

    def authenticate(self, _server, _session, _envelope, _mechanism, given):
        self.logins.append(login := (given.login.decode(), given.password.decode()))
        return AuthResult(success=login == (USER, PASSWORD), handled=False)

    async def handle_DATA(self, server, session, envelope):
        if not (session.authenticated and server.transport.get_extra_info("ssl_object")):
            return "530 Sign in over TLS first"
        self.recipients += envelope.rcpt_tos
        return "250 OK"


@pytest.fixture
def mailbox():
    return Mailbox()


@pytest.fixture
def listen(mailbox, tmp_path, monkeypatch):
    """Starts a server whose certificate the site trusts, and gives its port."""
    pem = certificate(tmp_path, "mail")
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(pem, pem.with_suffix(".key"))
    encryption = {
        STARTTLS: {"tls_context": tls},
        # It counts only STARTTLS as TLS.
        IMPLICIT_TLS: {"ssl_context": tls, "auth_require_tls": False},
        "smtp": {"auth_require_tls": False},
    }

    def listen(scheme, **options):
        options |= {"authenticator": mailbox.authenticate, "server_hostname": "mail"}
        server = Controller(mailbox, LOOPBACK, lasting_port(), **encryption[scheme], **options)
        server.start()
        stack.callback(server.stop)
        return server.port

    with ExitStack() as stack:
        yield listen


@pytest.fixture
def send(settings, assignment, student):
    """Tries one receipt with these parts of CIES_EMAIL_URL."""
    student.email = "wei@school.test"
    student.save()
    settings.CIES = {**settings.CIES, "SITE_URL": "https://school.test"}

    def send(scheme, port, password=PASSWORD):
        address = f"{scheme}://{USER}:{quote(password, safe='')}@{LOOPBACK}:{port}"
        for name, value in variables.mail({"CIES_EMAIL_URL": address}).items():
            setattr(settings, name, value)
        if not Notice.objects.exists():
            notices.handed_in(waiting(assignment, student))
        Notice.objects.update(not_before=timezone.now())
        outbox.send_due()

    return send


def operations():
    return signed_in(person("head", is_superuser=True)).get(url("operations")).text


@pytest.mark.parametrize("scheme", [STARTTLS, IMPLICIT_TLS])
@pytest.mark.parametrize("without", ["PLAIN", "LOGIN"])
def test_a_letter_goes_over_tls_with_an_odd_password(listen, send, mailbox, scheme, without):
    send(scheme, listen(scheme, auth_exclude_mechanism=[without]))
    assert mailbox.recipients == ["wei@school.test"]


@pytest.mark.parametrize("scheme", [STARTTLS, IMPLICIT_TLS])
def test_a_wrong_password_shows_in_operations_and_loses_no_letter(listen, send, mailbox, scheme):
    send(scheme, port := listen(scheme), "hunter2")
    page = operations()
    assert "the mail server refused the user name or password (535)" in page
    assert "hunter2" not in page
    assert not mailbox.recipients
    send(scheme, port)
    assert mailbox.recipients == ["wei@school.test"]
    assert not outbox.unsent().exists()


@pytest.mark.parametrize("scheme", [STARTTLS, IMPLICIT_TLS])
def test_an_untrusted_server_gets_no_password(listen, send, mailbox, monkeypatch, scheme):
    monkeypatch.delenv("SSL_CERT_FILE")
    send(scheme, listen(scheme))
    assert "CERTIFICATE_VERIFY_FAILED" in operations()
    assert not mailbox.logins
    assert Notice.objects.get().state == Notice.State.WAITING


@pytest.mark.parametrize(
    ("scheme", "cause"), [(STARTTLS, "SMTPNotSupportedError"), (IMPLICIT_TLS, "SSLError: ")]
)
def test_a_server_without_tls_gets_no_password(listen, send, mailbox, scheme, cause):
    send(scheme, listen("smtp"))
    page = operations()
    assert cause in page
    assert "not permitted" not in page
    assert not mailbox.logins

"""An SMTP listener on loopback that keeps what it is sent."""

from email import message_from_bytes, policy
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread


class _Session(StreamRequestHandler):
    def handle(self):
        self.say("220 ready")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"QUIT":
                return self.say(self.server.goodbye)
            if verb == b"DATA":
                self.say("354 go on")
                content = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.letters.append(message_from_bytes(content, policy=policy.default))
            self.say(self.server.answer_to_recipient if verb == b"RCPT" else "250 ok")
        return None

    def say(self, answer):
        self.wfile.write(f"{answer}\r\n".encode())


class MailServer(ThreadingTCPServer):
    daemon_threads = True
    answer_to_recipient = "250 ok"
    goodbye = "221 bye"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Session)
        self.letters = []
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def take_mail_of(self, settings, site):
        settings.CIES = {**settings.CIES, "SITE_URL": site}
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = self.server_address

    def sent_by(self, round_of_mail):
        before = len(self.letters)
        round_of_mail()
        return self.letters[before:]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

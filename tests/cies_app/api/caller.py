"""A program that calls REST with a person's token."""

from django.test import Client
from django.urls import reverse

from cies_app.services.tokens import make_token


def address(name, *rows):
    return reverse(f"cies:api_{name}", args=[getattr(row, "pk", row) for row in rows])


def with_token(user, **headers):
    bearer = f"Bearer {make_token(user, 'A script', 1)}"
    return Client(enforce_csrf_checks=True, headers={"Authorization": bearer, **headers})


class Caller:
    """Each method returns the body, once the status has proved to be the expected one."""

    def __init__(self, user):
        self.client = with_token(user)

    def get(self, name, *rows, status=200, **query):
        return self._body(self.client.get(address(name, *rows), query), status)

    def rows(self, name, *rows, **query):
        return self.get(name, *rows, **query)["results"]

    def send(self, method, name, /, *rows, status, **body):
        sending = getattr(self.client, method)
        return self._body(sending(address(name, *rows), body, "application/json"), status)

    def post(self, name, /, *rows, status=201, **body):
        return self.send("post", name, *rows, status=status, **body)

    def upload(self, name, *rows, status=201, **form):
        return self._body(self.client.post(address(name, *rows), form), status)

    @staticmethod
    def _body(response, status):
        assert response.status_code == status, response.getvalue()
        is_json = response.get("Content-Type") == "application/json" and response.content
        return response.json() if is_json else response.getvalue()

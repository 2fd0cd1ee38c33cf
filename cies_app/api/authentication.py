"""Who is asking: the owner of a token, or of a session."""

from copy import copy

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from cies_app.adapter import User
from cies_app.services import tokens


class BearerToken(BaseAuthentication):
    @sensitive_variables()
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        # Any other bearer token is left to the host's own classes.
        if scheme.lower() != "bearer" or not secret.strip().startswith(tokens.PREFIX):
            return None
        if (owner := tokens.owner_of(secret.strip())) is None:
            raise AuthenticationFailed(_("This token is unknown, revoked or has expired."))
        return owner, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class Session(SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        """By the header alone: looking in the body would store it before any permission check."""
        bodiless = copy(request._request)
        bodiless.POST = QueryDict()
        super().enforce_csrf(bodiless)

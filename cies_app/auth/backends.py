"""The authentication backend, which takes the place of Django's `ModelBackend`."""

from typing import Any

from asgiref.sync import sync_to_async
from django.contrib.auth import get_user_model
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest

from cies_app.adapter import User
from cies_app.auth import attempts
from cies_app.services.directory import admission
from cies_app.services.directory.refusals import Refusal
from cies_app.services.enrolment import outside
from cies_app.services.shared.rate_limits import RateLimited


class AccountBackend(ModelBackend):
    """Local passwords, then the directory's, both within the limits on guessing.

    Its refusals are `ValidationError`s, which any form that calls `authenticate` shows.
    """

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **credentials: Any,
    ) -> User | None:
        users: User = get_user_model()
        login = username or credentials.get(users.USERNAME_FIELD)
        if not (login and password):
            return None
        attempt = attempts.Attempt(request)
        # So that an account's name and its address share one count of guesses.
        called = outside.local_users_called(str(login))
        account = str(called[0].get_username() if len(called) == 1 else login)
        try:
            # Without its domain, so that no refusal shows whether the directory knows the name.
            attempt.count_against(account if called else admission.without_domain(account))
            user = super().authenticate(request, account, password)
            user = user or admission.sign_in_by_password(
                str(login), password, attempt.count_against
            )
        except (RateLimited, Refusal) as refusal:
            attempts.outcome_of(request).refusal = refusal
            raise
        if user:
            attempt.succeed()
        return user

    async def aauthenticate(self, *args: Any, **credentials: Any) -> User | None:
        return await sync_to_async(self.authenticate)(*args, **credentials)

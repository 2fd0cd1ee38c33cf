"""Ways in: a local password, a directory, Kerberos and LTI."""

from cies_app.standalone.settings import site

AUTHENTICATION_BACKENDS = ["cies_app.auth.backends.AccountBackend"]
MIDDLEWARE = [*site.MIDDLEWARE, "cies_app.auth.attempts.SignInMiddleware"]

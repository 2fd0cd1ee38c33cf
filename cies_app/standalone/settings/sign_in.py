"""Ways in: a local password, a directory, Kerberos and LTI."""

from cies_app.standalone.settings import site
from cies_app.standalone.sign_in_file import read_sign_in

CIES = {**site.CIES, **read_sign_in(site.DATA_FOLDER.path / "sign-in.toml")}
AUTHENTICATION_BACKENDS = ["cies_app.auth.backends.AccountBackend"]
MIDDLEWARE = [*site.MIDDLEWARE, "cies_app.auth.attempts.SignInMiddleware"]

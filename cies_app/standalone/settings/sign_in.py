"""Ways in: a local password, a directory, Kerberos and LTI."""

from cies_app.standalone.settings import site
from cies_app.standalone.settings.sign_in_file import read_sign_in

# The demo's passwords are public, so it never meets a real directory or LMS.
_ways_in = {} if site.DATA_FOLDER.is_demo else read_sign_in(site.DATA_FOLDER.path / "sign-in.toml")
CIES = {**site.CIES, **_ways_in}
# Also while LTI is off, so that its rows stay whole and any backup can be restored.
INSTALLED_APPS = [*site.INSTALLED_APPS, "cies_app.lti"]
AUTHENTICATION_BACKENDS = ["cies_app.auth.backends.AccountBackend"]
PASSWORD_RESET_TIMEOUT = 3600
MIDDLEWARE = [*site.MIDDLEWARE, "cies_app.auth.attempts.SignInMiddleware"]

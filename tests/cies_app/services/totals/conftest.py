from tests.cies_app.lti.conftest import lms, lms_server
from tests.cies_app.views.desk.conftest import colleague

__all__ = ["colleague", "lms", "lms_server"]

"""The columns of the LMS's gradebook (line items) that take an assignment's grades."""

from urllib.parse import urlencode, urlsplit

from cies_app.lti import claims
from cies_app.lti.models import Activity, Context, Trouble
from cies_app.lti.services.connecting import client_for
from cies_app.lti.services.failures import ServiceFailed
from cies_app.models import Assignment

COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"


def taking(context: Context, assignment: Assignment) -> dict[str, bool | None]:
    """By the address of each, whether it takes only a pass or a fail, if a teacher has said.

    Launches name their columns. That of an activity that nobody has opened is looked up.
    """
    activities = Activity.objects.filter(assignment=assignment).exclude(line_item_url="")
    columns = dict(activities.order_by("pk").values_list("line_item_url", "pass_fail"))
    if not columns and context.line_items_url:
        columns = dict.fromkeys(_looked_up(context, str(assignment.pk)))
    if not columns:
        raise ServiceFailed(Trouble.NO_COLUMN)
    return columns


def _looked_up(context: Context, key: str) -> list[str]:
    parts, found = urlsplit(context.line_items_url), []
    query = "&".join(filter(None, (parts.query, urlencode({"resource_id": key}))))
    url = parts._replace(query=query).geturl()
    for page in client_for(context).pages(claims.COLUMNS_SCOPE, url, COLUMNS_TYPE):
        if not (isinstance(page, list) and all(isinstance(each, dict) for each in page)):
            raise ServiceFailed(Trouble.GARBLED)
        found += [claims.text(each, "id") for each in page if each.get("resourceId") == key]
    return found

"""A platform's client, loaded only where the `lti` extra is in use."""

from typing import TYPE_CHECKING

from cies_app.lti.models import Context, Trouble
from cies_app.lti.platforms import platform_for
from cies_app.lti.services.failures import ServiceFailed

if TYPE_CHECKING:
    from cies_app.lti.services.client import Client


def client_for(context: Context) -> "Client":
    platform = platform_for(context.issuer, context.client_id)
    if platform is None or not platform.has_deployment(context.deployment_id):
        raise ServiceFailed(Trouble.UNREGISTERED)
    from cies_app.lti.services.client import Client

    return Client(platform)

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """200 while the process answers. A restart would not mend a database, so that is `readyz`."""
    return HttpResponse("ok\n", content_type="text/plain")

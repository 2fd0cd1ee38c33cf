"""What every endpoint has in common. None of it depends on the host's REST_FRAMEWORK setting."""

from typing import Any

from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.core.paginator import Page
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django.utils.module_loading import import_string
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from cies_app.api.framework.errors import explain
from cies_app.api.framework.formats import AlwaysJson, JsonIn, JsonOut
from cies_app.conf import setting
from cies_app.services import access
from cies_app.services.recordings.disk import skipped_if_disk_full
from cies_app.services.shared import arrival, rate_limits


class Paging(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200


class Endpoint(APIView):
    permission_classes: list[type] = [IsAuthenticated]
    throttle_classes: list[type] = []
    renderer_classes = [JsonOut]
    parser_classes: list[type] = [JsonIn]
    content_negotiation_class = AlwaysJson
    metadata_class = None
    versioning_class = None
    # Keeps these endpoints out of a host's own schema.
    schema = None
    rate_limited = True

    @classmethod
    def as_view(cls, **options: Any) -> Any:
        # A host's ATOMIC_REQUESTS would lock the caller's rate count for the whole request.
        return transaction.non_atomic_requests(super().as_view(**options))

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Request:
        # Files go to disk, unless a host's middleware has read the body and so fixed the handlers.
        if isinstance(handlers := request.upload_handlers, list):
            handlers[:] = [TemporaryFileUploadHandler(request)]
        return super().initialize_request(request, *args, **kwargs)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with access.asked_once() if request.method == "GET" else arrival.waits_timed():
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self.rate_limited:
            with skipped_if_disk_full():
                rate_limits.spend("api", request.user.pk)
        if "\0" in request.path:
            raise Http404

    def get_authenticators(self) -> list[Any]:
        return [import_string(path)() for path in setting("API_AUTHENTICATION")]

    def get_exception_handler(self) -> Any:
        return explain

    def finalize_response(self, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().finalize_response(*args, **kwargs)
        add_never_cache_headers(response)
        return response

    def paged(self, rows: Any, serializer: type[Serializer]) -> Response:
        paging = Paging()
        shown = paging.paginate_queryset(rows, self.request, self)
        return paging.get_paginated_response(serializer(shown, many=True).data)

    def around(self, page: "Page[Any]", asked: int) -> dict[str, Any]:
        """For a page that a service has cut, which is the last one if `asked` lies beyond it."""
        if page.number != asked:
            raise Http404
        paging = Paging()
        paging.page, paging.request = page, self.request
        links = {"next": paging.get_next_link(), "previous": paging.get_previous_link()}
        return {"count": page.paginator.count, **links}

"""What every endpoint has in common. None of it depends on the host's REST_FRAMEWORK setting."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import Http404, HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django.utils.module_loading import import_string
from rest_framework import exceptions, status
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import JSONParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView, exception_handler

from cies_app.conf import setting

STATUS_OF_CODE = {
    "conflict": status.HTTP_409_CONFLICT,
    "too_large": status.HTTP_413_REQUEST_ENTITY_TOO_LARGE,
}


class Paging(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200


def explain(error: Exception, context: Mapping[str, Any]) -> Response | None:
    """A service's refusal reads like a serializer's, and every 404 reads the same."""
    if isinstance(error, ValidationError):
        faults = error.update_error_dict({})
        body = {
            "detail" if field == NON_FIELD_ERRORS else field: ValidationError(causes).messages
            for field, causes in faults.items()
        }
        detail = {"detail": " ".join(body["detail"])} if "detail" in body else {}
        code = STATUS_OF_CODE.get(getattr(error, "code", ""), status.HTTP_400_BAD_REQUEST)
        return Response({**body, **detail}, code)
    return exception_handler(
        exceptions.NotFound() if isinstance(error, Http404) else error, context
    )


class Endpoint(APIView):
    permission_classes = [IsAuthenticated]
    renderer_classes = [JSONRenderer]
    parser_classes: list[type] = [JSONParser]
    content_negotiation_class = DefaultContentNegotiation
    metadata_class = None
    versioning_class = None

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


def valid(serializer: type[Serializer], request: Request) -> dict[str, Any]:
    given = serializer(data=request.data)
    given.is_valid(raise_exception=True)
    return given.validated_data
